<?xml version="1.0" encoding="UTF-8"?>
<song>
  <title font="Sans">With Credits</title>
  <credits>
    <words-by>Anonymous</words-by>
    <music-by>Traditional</music-by>
  </credits>
  <part name="Flute">
    <bar number="1">
      <note pitch="C5"/>
    </bar>
  </part>
</song>
