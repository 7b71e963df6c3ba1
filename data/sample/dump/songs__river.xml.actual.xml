<song>
  <title>River</title>
  <part name="Voice">
    <bar number="1">
      <note pitch="G3">
        </note>
    </bar>
    <bar number="2">
      <note pitch="B3">
        </note>
      <note pitch="D4">
        </note>
    </bar>
  </part>
</song>
