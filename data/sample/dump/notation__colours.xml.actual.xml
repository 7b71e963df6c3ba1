<song>
  <title>Colours</title>
  <part name="Piano">
    <bar number="1">
      <note pitch="C4" />
      <note pitch="E4">
        <fingering>3</fingering>
      </note>
    </bar>
  </part>
</song>
