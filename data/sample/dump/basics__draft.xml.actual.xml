<song draft="yes">
  <title font="Mono">Sketch</title>
  <part name="Flute">
    <bar number="1">
      <note pitch="G4">
        <fingering>2</fingering>
      </note>
    </bar>
  </part>
  <generator>toy</generator>
</song>
