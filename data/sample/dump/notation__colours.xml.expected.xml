<?xml version="1.0" encoding="UTF-8"?>
<song>
  <title>Colours</title>
  <part name="Piano">
    <bar number="1">
      <note pitch="C4" colour="red"/>
      <note pitch="E4" colour="blue">
        <fingering>3</fingering>
      </note>
    </bar>
  </part>
</song>
