<song>
  <title font="Caslon">Orchard</title>
  <credits>
    <music-by>Traditional</music-by>
    <words-by>Anonymous</words-by>
  </credits>
  <part name="Voice">
    <bar number="1">
      <note pitch="F4">
        </note>
      <note pitch="A4">
        </note>
    </bar>
  </part>
  <part name="Guitar">
    <bar number="1">
      <note pitch="F2" />
      <note pitch="C3" />
    </bar>
  </part>
  <tempo>96.0</tempo>
  <comment>Let the last chord ring.</comment>
</song>
