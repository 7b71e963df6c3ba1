<?xml version="1.0" encoding="UTF-8"?>
<song>
  <title font="Futura, Sans">Open Strings</title>
  <part name="Guitar 1">
    <capo>0</capo>
    <bar number="1">
      <note pitch="E3"/>
    </bar>
  </part>
  <part name="Guitar 2">
    <capo>1</capo>
    <bar number="1">
      <note pitch="E3"/>
    </bar>
  </part>
  <part name="Guitar 3">
    <capo>0</capo>
    <bar number="1">
      <note pitch="E3"/>
    </bar>
  </part>
  <part name="Guitar 4">
    <capo>4</capo>
    <bar number="1">
      <note pitch="E3"/>
    </bar>
  </part>
  <part name="Guitar 5">
    <capo>0</capo>
    <bar number="1">
      <note pitch="E3"/>
    </bar>
  </part>
  <part name="Guitar 6">
    <capo>2</capo>
    <bar number="1">
      <note pitch="E3"/>
    </bar>
  </part>
  <part name="Guitar 7">
    <capo>0</capo>
    <bar number="1">
      <note pitch="E3"/>
    </bar>
  </part>
  <part name="Guitar 8">
    <capo>3</capo>
    <bar number="1">
      <note pitch="E3"/>
    </bar>
  </part>
</song>
