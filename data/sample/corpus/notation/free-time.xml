<?xml version="1.0" encoding="UTF-8"?>
<song>
  <title>Free Time</title>
  <part name="Voice">
    <bar number="1" beats="free">
      <note pitch="A3"/>
    </bar>
  </part>
</song>
