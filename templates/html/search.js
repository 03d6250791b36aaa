// Search as you type. The index is loaded when the box is first used.
"use strict";

(() => {
  const SHOWN = 40;
  const { root, module: currentModule } = document.body.dataset;
  const [input, popup, list, note, status] = ["input", "popup", "results", "note", "status"].map(
    (name) => document.getElementById(`search-${name}`),
  );
  let items = null;
  let requested = false;
  let active = 0;

  // Case and underscores do not count, so that `op_type` finds `getOpType`.
  const fold = (text) => text.toLowerCase().replaceAll("_", "");

  function* itemsOf({ pages, members }) {
    for (const [module, name, kind, fullName, path, listed] of pages) {
      const page = {
        module,
        kind,
        href: root + path,
        label: name || module || "Runtime",
        // What the flavours and releases of one class have in common.
        identity: fullName ? `${fullName} ${kind}` : path,
      };
      const place = fold(`${module}.${name}`);
      yield { ...page, place, member: "", own: fold(page.label.split(".").at(-1)) };
      for (const member of members[listed].split(" ").filter(Boolean)) {
        const own = fold(member);
        yield { ...page, place: `${place}.${own}`, member, own };
      }
    }
  }

  function load() {
    if (requested) return;
    requested = true;
    const script = document.createElement("script");
    script.src = `${root}assets/index.js`;
    script.onload = () => {
      items = [...itemsOf(window["orbuilder-index"])];
      if (document.activeElement === input) show();
    };
    document.head.append(script);
  }

  // Lower is better. Every word must be in the item's path, and one in its own name.
  function rank(item, words) {
    if (!words.every((word) => item.place.includes(word))) return null;
    const fit = (word) =>
      [item.own === word, item.own.startsWith(word), item.own.includes(word), true].indexOf(true);
    const fits = words.map(fit);
    if (Math.min(...fits) === 3) return null;
    const parts = item.place.split(".");
    return [
      fits.at(-1),
      words.filter((word) => !parts.includes(word)).length,
      item.member ? 1 : 0,
      item.module === currentModule ? 0 : 1,
      item.member.length || item.label.length,
    ];
  }

  function find(words) {
    const ranked = [];
    for (const item of items) {
      const scores = rank(item, words);
      if (scores) ranked.push({ item, scores });
    }
    ranked.sort((a, b) => a.scores.map((n, at) => n - b.scores[at]).find(Boolean) ?? 0);
    const best = new Map();
    for (const { item } of ranked) {
      const key = `${item.identity} ${item.member}`;
      if (!best.has(key)) best.set(key, item);
    }
    return [...best.values()];
  }

  function element(tag, textContent) {
    return Object.assign(document.createElement(tag), { textContent });
  }

  function option(item, at) {
    const link = element("a", "");
    const name = element("code", item.member ? `${item.label}.` : "");
    name.append(element("b", item.member || item.label));
    const where = item.module || "runtime";
    link.append(name, " ", element("small", item.member ? where : `${item.kind}, ${where}`));
    link.href = item.href + (item.member && `#${item.member}`);
    link.id = `search-result-${at}`;
    link.tabIndex = -1;
    link.setAttribute("role", "option");
    return link;
  }

  function activate(at) {
    const options = [...list.children];
    if (!options.length) return;
    active = (at + options.length) % options.length;
    options.forEach((each, index) => each.setAttribute("aria-selected", index === active));
    input.setAttribute("aria-activedescendant", options[active].id);
    options[active].scrollIntoView({ block: "nearest" });
  }

  function setOpen(open) {
    popup.hidden = !open;
    input.setAttribute("aria-expanded", open);
    input.removeAttribute("aria-activedescendant");
  }

  function show() {
    const words = fold(input.value).split(/[\s.#()]+/).filter(Boolean);
    setOpen(items !== null && words.length > 0);
    if (popup.hidden) return;
    const found = find(words);
    list.replaceChildren(...found.slice(0, SHOWN).map(option));
    const count = found.length === 1 ? "1 result" : `${found.length || "No"} results`;
    const text = found.length > SHOWN ? `The first ${SHOWN} of ${count}` : count;
    note.textContent = status.textContent = text;
    activate(0);
  }

  input.addEventListener("focus", () => {
    load();
    show();
  });
  input.addEventListener("input", show);
  input.addEventListener("blur", () => setOpen(false));
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      if (popup.hidden) show();
      else activate(active + step);
    } else if (event.key === "Enter" && !popup.hidden && !event.isComposing) {
      list.children[active]?.click();
    } else if (event.key === "Escape" && !popup.hidden) {
      event.preventDefault();
      setOpen(false);
    }
  });
  // The box keeps the focus, or the list would close before the click arrives.
  popup.addEventListener("mousedown", (event) => event.preventDefault());
  list.addEventListener("click", () => input.blur());
  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && event.target !== input && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      input.focus();
      input.select();
    }
  });
})();
