// The spectators' page. It has no controls, and its token would allow none.

import { board, headline, pairCard, showTournament } from "./club/board.js";
import { keepAwake } from "./lib/awake.js";
import { follow, onChange, state } from "./lib/store.js";
import { drawPage } from "./parts/frame.js";
import { header } from "./parts/header.js";

function draw() {
  const { tournament } = state;
  drawPage(header(null), "scoreboard", tournament && [headline(tournament), board(tournament, { card: pairCard })]);
}

onChange(draw);
draw();
follow(`/tournaments/${Number(location.hash.slice(1))}`, showTournament);
keepAwake();
