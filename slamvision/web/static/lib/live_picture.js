// Paints the camera's picture on the canvas that asks for it. One request at a time, so a slow link only lowers the rate.

import { state } from "./store.js";

const FRAME_MS = 70;

export async function paintLivePicture() {
  for (;;) {
    const pause = new Promise((resolve) => setTimeout(resolve, FRAME_MS));
    const canvas = document.querySelector("canvas[data-view]");
    if (canvas && !document.hidden && !state.disconnected) await paint(canvas).catch(() => {});
    await pause;
  }
}

async function paint(canvas) {
  const response = await fetch("/api/camera/picture");
  const picture = await createImageBitmap(await response.blob());
  const scale = picture.width / state.table.camera.size[0];
  const [left, top, width, height] = canvas.dataset.view.split(" ").map((pixels) => Math.round(pixels * scale));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.getContext("2d").drawImage(picture, -left, -top);
  picture.close();
}
