// Send chosen and dropped files to the part of the page that they are for.

import { $ } from "./dom.js";
import { takeNameFiles } from "./names.js";
import { addFiles, offerFiles } from "./source-card.js";
import { state, update } from "./state.js";
import { isMidi, takeTunes } from "./tune.js";

const FOR_SOURCE = { take: takeSource, invitation: "Drop it, and burble will learn it" };
const FOR_TABS = {
  names: { take: takeNameFiles, invitation: "Drop a list of names" },
  tune: { take: takeTunes, invitation: "Drop MIDI files, or a zip of them" },
};

function takeSource(files) {
  if (!files.every(isMidi)) return offerFiles(files);
  update({ tab: "tune" });
  takeTunes(files);
}

const takerAt = ({ target }) => (target.closest?.("#source") ? FOR_SOURCE : (FOR_TABS[state.tab] ?? FOR_SOURCE));

/** Make a button open a hidden file input. */
function choosesFiles(button, input, take) {
  button.onclick = () => input.click();
  input.onchange = () => {
    if (input.files.length) take([...input.files]);
    input.value = ""; // so that the same file can be chosen again, once it has been edited
  };
}

choosesFiles($("#choose"), $("#files"), takeSource);
choosesFiles($("#add-files"), $("#more-files"), addFiles);
choosesFiles($("#choose-names"), $("#name-files"), takeNameFiles);
choosesFiles($("#choose-midi"), $("#midi"), takeTunes);

document.ondragover = (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.dataset.dropping = takerAt(event).invitation;
};
document.ondragleave = () => delete document.body.dataset.dropping;
document.ondrop = (event) => {
  delete document.body.dataset.dropping;
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  takerAt(event).take([...event.dataTransfer.files]);
};
