// Start the page, and draw its frame: the tabs, the colours and the footer.

import "./query.js"; // first, so that results are dropped before any view is drawn
import { readAddress } from "./address.js";
import { $, $$, itemAfterKey, make } from "./dom.js";
import { newSeed } from "./panel.js";
import { connect } from "./source.js";
import { onDraw, state, update } from "./state.js";
import { clearWork, restore } from "./storage.js";
import "./source-card.js";
import "./sentences.js";
import "./write.js";
import "./whose.js";
import "./chat.js";
import "./dialogue.js";
import "./names.js";
import "./verse.js";
import "./tune.js";
import "./drops.js";

const tabs = $$("[role=tab]");
const nameOf = (tab) => tab.getAttribute("aria-controls");
const systemDark = matchMedia("(prefers-color-scheme: dark)");

function drawTabs() {
  for (const tab of tabs) {
    const isOpen = nameOf(tab) === state.tab;
    Object.assign(tab, { ariaSelected: isOpen, tabIndex: isOpen ? 0 : -1 });
    $(`#${nameOf(tab)}`).hidden = !isOpen;
  }
}

/** The system's choice holds until the visitor makes one. */
function drawTheme() {
  document.documentElement.dataset.theme = state.theme ?? (systemDark.matches ? "dark" : "light");
  $("#theme").ariaPressed = document.documentElement.dataset.theme === "dark";
}

for (const tab of tabs) {
  tab.onclick = tab.onfocus = () => update({ tab: nameOf(tab) });
  tab.onkeydown = (event) => void itemAfterKey(event, tabs.filter(({ hidden }) => !hidden))?.focus();
}
$("#theme").onclick = () => update({ theme: $("#theme").ariaPressed === "true" ? "light" : "dark" });
systemDark.onchange = drawTheme;
$(".skip").onclick = (event) => {
  event.preventDefault(); // the address is for the state
  $("#playground").focus();
};
$("#clear-work").onclick = () => confirm("Remove your text, files, options, chats and kept outputs from this browser?") && clearWork();

restore();
Object.assign(state, readAddress());
for (const { id } of $$("[role=tabpanel]:has([data-option=seed])")) {
  state.options = { ...state.options, [id]: { seed: newSeed(), ...state.options[id] } };
}
drawTheme();
onDraw(() => {
  drawTabs();
  drawTheme();
  $("#version").textContent = `burble ${state.server.about.version}`;
});
connect().catch(({ message }) => $("main").replaceChildren(make("p", { className: "problem", role: "alert" }, message)));
