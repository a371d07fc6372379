// What every page does beyond its HTML: the dark mode switch, the menu's place, and copying code.
"use strict";

{
  /** @param {string} selector */
  const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);

  /** The theme keeps the reader's choice, but its own switch is out of the keyboard's reach. */
  function connectDarkMode() {
    const theme = /** @type {CustomElementConstructor & {userPreference: boolean}} */ (
      customElements.get("doxygen-awesome-dark-mode-toggle")
    );
    const [button] = all("#dark-mode");
    const isDark = () => document.documentElement.classList.contains("dark-mode");
    const show = () => button.setAttribute("aria-pressed", String(isDark()));
    button.addEventListener("click", () => (theme.userPreference = !isDark()));
    new MutationObserver(show).observe(document.documentElement, { attributeFilter: ["class"] });
    show();
  }

  /** Opens the menu at this page, and lists its sections there if the menu is beside the text. */
  function placeInMenu() {
    const [menu] = all("#menu");
    const link = [...menu.querySelectorAll("a")].find(({ pathname }) => pathname === location.pathname);
    const part = link?.closest("details");
    if (!link || !part) return;
    link.setAttribute("aria-current", "page");
    part.open = true;
    if (!menu.offsetWidth) return;
    for (const other of menu.querySelectorAll("details")) other.open = other === part;
    const sections = document.createElement("ul");
    for (const { id, textContent } of all("article h2[id]")) {
      const item = sections.appendChild(document.createElement("li"));
      item.append(Object.assign(document.createElement("a"), { href: `#${id}`, textContent }));
    }
    if (sections.children.length) link.after(sections);
    menu.scrollTop = link.offsetTop - menu.clientHeight / 2;
  }

  /** Answers that were open stay open after Back or a reload, or the text would move. */
  function rememberAnswers() {
    all("article details").forEach((answer, index) => {
      const key = `${location.pathname} answer ${index}`;
      answer.toggleAttribute("open", sessionStorage.getItem(key) === "true");
      answer.addEventListener("toggle", () => sessionStorage.setItem(key, String(answer.hasAttribute("open"))));
    });
  }

  function addCopyButtons() {
    for (const listing of all(".listing, div.fragment")) {
      const lines = [...listing.querySelectorAll("code, .line")];
      const text = lines.map((line) =>
        [...line.childNodes]
          .filter((node) => !(node instanceof Element && node.matches(".lineno")))
          .map((node) => node.textContent)
          .join(""),
      );
      const button = Object.assign(document.createElement("button"), { className: "copy", textContent: "Copy" });
      button.addEventListener("click", async () => {
        await navigator.clipboard.writeText(text.join("\n").replaceAll("\u00a0", " "));
        button.textContent = "Copied";
      });
      button.addEventListener("blur", () => (button.textContent = "Copy"));
      button.dataset.added = "";
      listing.prepend(button);
    }
  }

  /** What Doxygen's HTML does not tell a screen reader or a keyboard. */
  function describeDoxygenParts() {
    for (const title of all(".title")) Object.assign(title, { role: "heading", ariaLevel: "1" });
    for (const graph of all(".contents iframe:not([title])")) graph.title = "Diagram";
    for (const icon of all("table.directory a:has(.icondoc)")) icon.title = "Source";
    for (const box of all("div.fragment, .memproto, .dyncontent")) box.tabIndex = 0;
  }

  connectDarkMode();
  placeInMenu();
  rememberAnswers();
  if (navigator.clipboard) addCopyButtons();
  describeDoxygenParts();
}
