<song>
  <title>Lantern</title>
  <credits>
    <music-by>Traditional</music-by>
    <words-by>Anonymous</words-by>
  </credits>
  <part name="Voice">
    <bar number="1">
      <note pitch="E4">
        </note>
      <note pitch="G4">
        </note>
      <note pitch="B4">
        </note>
    </bar>
  </part>
</song>
