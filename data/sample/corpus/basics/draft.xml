<?xml version="1.0" encoding="UTF-8"?>
<song draft="yes">
  <title font="Mono">Sketch</title>
  <part name="Flute">
    <bar number="1">
      <note pitch="G4">
        <fingering>2</fingering>
      </note>
    </bar>
  </part>
</song>
