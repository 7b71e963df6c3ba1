<song>
  <title>Harbour</title>
  <part name="Voice">
    <bar number="1">
      <note pitch="D4">
        </note>
      <note pitch="F4">
        </note>
    </bar>
    <bar number="2">
      <note pitch="A4">
        </note>
    </bar>
  </part>
</song>
