<song>
  <title>Shapes</title>
  <part name="Drums">
    <bar number="1">
      <note pitch="C4">
        <shape>cross</shape>
      </note>
      <note pitch="D4">
        <shape>normal</shape>
      </note>
    </bar>
  </part>
</song>
