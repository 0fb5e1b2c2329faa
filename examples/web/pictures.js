// Where the page's pictures come from.

/** Larger pictures are scaled down, so that the sliders stay quick. */
const LONGEST_SIDE = 2048;

/** @param {HTMLCanvasElement | OffscreenCanvas} canvas */
export function pen(canvas) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

/** Shapes and text, with one pixel in six turned black or white. */
export function noisyPicture(width = 480, height = 320) {
  const draw = pen(new OffscreenCanvas(width, height));
  const sky = draw.createLinearGradient(0, 0, 0, height);
  sky.addColorStop(0, "#1b3a6b");
  sky.addColorStop(1, "#f2a65a");
  draw.fillStyle = sky;
  draw.fillRect(0, 0, width, height);
  draw.fillStyle = "#ffe9a8";
  draw.fill(new Path2D("M310 200a45 45 0 1 0 90 0a45 45 0 1 0-90 0"));
  draw.font = "bold 64px sans-serif";
  draw.fillText("rankfold", 30, 90);
  draw.fillStyle = "#20403a";
  draw.fill(new Path2D("M0 320V250l110-90 90 90 60-40 90 70 130-50v90z"));

  const picture = draw.getImageData(0, 0, width, height);
  for (let at = 0; at < picture.data.length; at += 4) {
    if (Math.random() < 1 / 6) picture.data.fill(Math.random() < 0.5 ? 0 : 255, at, at + 3);
  }
  return picture;
}

/** @param {Blob} file */
export async function decodePicture(file) {
  const bitmap = await createImageBitmap(file);
  const scale = Math.min(1, LONGEST_SIDE / Math.max(bitmap.width, bitmap.height));
  const [width, height] = [bitmap.width, bitmap.height].map((side) => Math.ceil(side * scale));
  const draw = pen(new OffscreenCanvas(width, height));
  draw.drawImage(bitmap, 0, 0, width, height);
  return draw.getImageData(0, 0, width, height);
}
