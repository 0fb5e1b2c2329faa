// Connects the page's controls to the filter in lib.rs.

import { decodePicture, noisyPicture, pen } from "./pictures.js";
import init, { Filter } from "./pkg/web.js";

/**
 * @template {HTMLElement} [T=HTMLInputElement]
 * @param {string} id
 */
const element = (id) => /** @type {T} */ (document.getElementById(id));
const [side, trim, file] = [element("side"), element("trim"), element("file")];

let picture = noisyPicture();
let running = false;
let outdated = false;

/** @param {string} text Empty when all is well. */
function complain(text) {
  element("problem").textContent = text;
  element("problem").hidden = !text;
}

/**
 * @param {string} id
 * @param {ImageData} image
 */
function show(id, image) {
  /** @type {HTMLCanvasElement} */
  const canvas = element(id);
  [canvas.width, canvas.height] = [image.width, image.height];
  pen(canvas).putImageData(image, 0, 0);
}

function showInputs() {
  element("side-text").textContent = `${side.value} × ${side.value}`;
  element("trim-text").textContent = `${trim.value}%`;
  show("before", picture);
}

/** @param {Filter} filter */
async function filterOnce(filter) {
  const { data, width, height } = picture;
  const pixels = new Uint8Array(data.buffer);
  const start = performance.now();
  const result = await filter.run(pixels, width, height, +side.value, +trim.value / 100);
  const took = (performance.now() - start).toFixed(0);
  show("after", new ImageData(new Uint8ClampedArray(result), width, height));
  return `${width} × ${height} pixels in ${took} ms, transfers and any compiling included.`;
}

/**
 * Filters the picture. Changes that come meanwhile cause one more run between them.
 * @param {Filter} filter
 */
async function refresh(filter) {
  showInputs();
  complain("");
  outdated = true;
  if (running) return;
  running = true;
  element("status").textContent = "Filtering…";
  let report = "";
  try {
    while (outdated) {
      outdated = false;
      report = await filterOnce(filter);
    }
  } catch (error) {
    complain(`The filter failed. ${error}`);
  }
  element("status").textContent = report;
  running = false;
}

/**
 * @param {Filter} filter
 * @param {File | undefined} chosen
 */
async function load(filter, chosen) {
  if (!chosen) return;
  try {
    picture = await decodePicture(chosen);
  } catch {
    return complain(`${chosen.name} is not a picture that this browser can read.`);
  }
  await refresh(filter);
}

/** @param {Filter} filter */
function connect(filter) {
  element("controls").disabled = false;
  side.oninput = trim.oninput = () => refresh(filter);
  file.onchange = () => load(filter, file.files?.[0]);
  document.ondragover = (event) => event.preventDefault();
  document.ondrop = (event) => {
    event.preventDefault();
    return load(filter, event.dataTransfer?.files[0]);
  };
  return refresh(filter);
}

showInputs();
await init();
await Filter.open().then(connect, (error) => {
  console.info(error);
  complain(
    "This browser offers no WebGPU here. Use one that has it turned on, " +
      "and open the page over HTTPS or from localhost.",
  );
});
