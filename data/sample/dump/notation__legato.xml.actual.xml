<song>
  <title>Legato</title>
  <part name="Guitar">
    <capo>2</capo>
    <bar number="1">
      <note pitch="E3">
        <marks>
          <accent />
        </marks>
      </note>
      <note pitch="G3">
        <marks>
          </marks>
      </note>
    </bar>
  </part>
</song>
