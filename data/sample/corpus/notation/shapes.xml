<?xml version="1.0" encoding="UTF-8"?>
<song>
  <title>Shapes</title>
  <part name="Drums">
    <bar number="1">
      <note pitch="C4">
        <shape>cross</shape>
      </note>
      <note pitch="D4">
        <shape>arrow-up</shape>
      </note>
    </bar>
  </part>
</song>
