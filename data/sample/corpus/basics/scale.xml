<?xml version="1.0" encoding="UTF-8"?>
<song>
  <title font="Serif">Scale</title>
  <part name="Flute">
    <bar number="1">
      <note pitch="C4"/>
      <note pitch="D4"/>
      <note pitch="E4"/>
      <note pitch="F4"/>
    </bar>
  </part>
</song>
