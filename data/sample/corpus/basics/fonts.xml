<?xml version="1.0" encoding="UTF-8"?>
<song>
  <title font="Garamond, Serif">Two Fonts</title>
  <part name="Flute">
    <bar number="1">
      <note pitch="D4"/>
    </bar>
  </part>
</song>
