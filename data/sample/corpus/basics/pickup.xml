<?xml version="1.0" encoding="UTF-8"?>
<song>
  <title>Pickup</title>
  <part name="Flute">
    <bar>
      <note pitch="G3"/>
    </bar>
    <bar number="2">
      <note pitch="C4"/>
      <note pitch="E4"/>
    </bar>
  </part>
</song>
