<?xml version="1.0" encoding="UTF-8"?>
<game ruleset="6170-fall-2007-powerups">
  <time timed="false" initWhite="0" initBlack="0" currentWhite="0" currentBlack="0" />
  <moveHistory>
    <move side="white" value="a2-a4" time="0" />
  </moveHistory>
  <pieces>
    <square id="e1" side="white" piece="king" />
    <square id="a4" side="white" piece="pawn" />
    <square id="b4" side="white" piece="pawn" />
    <square id="a7" side="black" piece="pawn" />
    <square id="e8" side="black" piece="king" />
  </pieces>
  <extension>
    <pgn>
[Event "?"]
[Site "?"]
[Date "????.??.??"]
[Round "-"]
[White "?"]
[Black "?"]
[Result "*"]
[Variant "Mit2007"]
[SetUp "1"]
[FEN "4k3/p7/8/8/S7/8/P7/4K3 w - - 0 1"]

1. a4 *
</pgn>
  </extension>
</game>
