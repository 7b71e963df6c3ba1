<?xml version="1.0" encoding="UTF-8"?>
<song>
  <title>With a Cover</title>
  <cover file="meadow.png"/>
  <part name="Flute">
    <bar number="1">
      <note pitch="A4"/>
      <note pitch="B4"/>
    </bar>
  </part>
</song>
