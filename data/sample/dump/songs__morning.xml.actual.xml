<song>
  <title>Morning</title>
  <part name="Voice">
    <bar number="1">
      <note pitch="C4">
        </note>
      <note pitch="E4">
        </note>
      <note pitch="G4">
        </note>
    </bar>
  </part>
</song>
