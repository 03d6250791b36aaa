// Search as you type. The index is loaded when the box is first used.
"use strict";

(() => {
  const SHOWN = 40;
  const KINDS = ["module", "message", "enum", "service", "builder", "interface", "class"];
  const FAMILY = ["message", "builder", "interface"];
  const { root, module: currentModule, name: currentName = "" } = document.body.dataset;
  const [input, popup, list, note, status] = ["input", "popup", "results", "note", "status"].map(
    (name) => document.getElementById(`search-${name}`),
  );
  let index = null;
  let waiting = "";
  let active = 0;

  // Case and underscores do not count, so that `op_type` finds `getOpType`.
  const fold = (text) => text.toLowerCase().replaceAll("_", "");
  const folderOf = (module) => module.split(".").slice(0, -1).join(".");
  const lowest = (a, b) => a.scores.map((n, at) => n - b.scores[at]).find(Boolean) ?? 0;

  // The index

  // `distance` is from the module being read: itself, then its flavour, then its release.
  function describeModule(name, imports) {
    const reach = (module) => [module, ...(imports[module] ?? [])];
    const distance = [
      name === currentModule,
      reach(name).some((each) => reach(currentModule).includes(each)),
      folderOf(name) === folderOf(currentModule),
      true,
    ].indexOf(true);
    const title = { "": "runtime", "package-root": "package root" }[name] ?? name;
    return { title, distance, parts: name.split("."), place: fold(name) };
  }

  // One owner for all the flavours and releases of a class, with their pages by members.
  function ownersOf({ pages, imports }) {
    const modules = new Map();
    const owners = new Map();
    let here = null;
    for (const [module, name, kind, fullName, path, own, inherited] of pages) {
      if (!modules.has(module)) modules.set(module, describeModule(module, imports));
      const label = name || modules.get(module).title;
      const key = name ? `${name} ${fullName}` : label.split(".").at(-1);
      if (!owners.has(key)) {
        const family = FAMILY.includes(kind) ? fullName : key;
        const parts = fold(name || key).split(".");
        owners.set(key, { name, kind, family, parts, pages: [], lists: new Map() });
      }
      const owner = owners.get(key);
      const page = { label, path, module: modules.get(module), order: modules.size };
      owner.pages.push(page);
      for (const listed of [own, ~inherited]) {
        if (!owner.lists.has(listed)) owner.lists.set(listed, []);
        owner.lists.get(listed).push(page);
      }
      if (module === currentModule && name === currentName) here = owner;
    }
    return { owners: [...owners.values()], here, modules: [...modules.values()] };
  }

  function read(data) {
    const lists = data.members.map((names, at) => {
      const takes = data.takes[at].split(" ");
      const members = names ? names.split(" ") : [];
      return members.map((name, n) => ({ name, own: fold(name), takes: takes[n].split(",") }));
    });
    const { owners, here, modules } = ownersOf(data);
    return { owners, here, lists, moduleParts: new Set(modules.flatMap(({ parts }) => parts)) };
  }

  function load() {
    if (index || document.getElementById("search-index")) return;
    const script = Object.assign(document.createElement("script"), { id: "search-index" });
    waiting = "Loading the index…";
    script.src = `${root}assets/index.js`;
    script.onload = () => (index = read(window["orbuilder-index"]));
    script.onerror = () => {
      waiting = "The index did not load: assets/index.js";
      script.remove();
    };
    for (const type of ["load", "error"]) {
      script.addEventListener(type, () => popup.hidden || show());
    }
    document.head.append(script);
  }

  // The query

  // Of a pasted signature or call, the last name before a bracket is what is wanted.
  // The rest only breaks ties: the types that it takes, and a builder that it returns.
  function parse(text) {
    const call = [...text.matchAll(/([\w.#$]*\w) ?\(([^()]*)/g)].at(-1);
    const names = (call ? call[1] : text).split(/[\s.#$]+/).filter(fold);
    const types = (call?.[2].match(/\w+/g) ?? []).map((n) => (n === "String" ? "str" : n));
    const builder = call && text.slice(0, call.index).match(/(\w+)\.Builder\s+$/);
    return { names, types, builder: builder && `${fold(builder[1])}.builder` };
  }

  // The nearest of the pages whose module answers to each of those names.
  function choosePage(pages, names) {
    const answers = ({ module }, name) =>
      index.moduleParts.has(name) ? module.parts.includes(name) : module.place.includes(fold(name));
    return pages
      .filter((page) => names.every((name) => answers(page, name)))
      .reduce((a, b) => (a && a.module.distance <= b.module.distance ? a : b), null);
  }

  const fit = (own, word) => [own === word, own.startsWith(word), own.includes(word), true].indexOf(true);

  // Each word must be in the item's class or module, or in its own name, and one in that.
  function rank(query, owner, member, pages, isInherited) {
    const { names, words, types } = query;
    const parts = member ? [...owner.parts, member.own] : owner.parts;
    const within = (word) => parts.some((part) => part.includes(word));
    const page = choosePage(pages, names.filter((name) => !within(fold(name))));
    if (!page) return null;
    // Every class has what it inherits, so that is listed only for one that is meant.
    const isNamed = words.some((word) => !member?.own.includes(word) && within(word));
    const isNear = owner.family === index.here?.family;
    if (isInherited && !isNamed && !isNear) return null;
    const spelt = words.filter(within);
    const scores = [
      fit(parts.at(-1), spelt.at(-1)),
      spelt.filter((word) => !parts.includes(word)).length,
      member ? 1 : 0,
      spelt.length > 1 && !`.${parts.join(".")}`.endsWith(`.${spelt.join(".")}`) ? 1 : 0,
      query.builder && !owner.parts.join(".").endsWith(query.builder) ? 1 : 0,
      -types.filter((type) => member?.takes.includes(type)).length,
      [owner === index.here, isNear, true].indexOf(true),
      page.module.distance,
      parts.at(-1).length,
      KINDS.indexOf(owner.kind),
      page.order,
    ];
    // A getter is on all three classes of a message, and is listed once.
    const key = member ? `${owner.family} ${member.name}` : page.path;
    return { scores, key, page, kind: owner.kind, member: member?.name };
  }

  function* candidates(query) {
    const isHit = (own) => query.words.some((word) => own.includes(word));
    const hits = index.lists.map((members) => members.filter(({ own }) => isHit(own)));
    for (const owner of index.owners) {
      if (isHit(owner.parts.at(-1))) yield rank(query, owner, null, owner.pages, false);
      for (const [listed, pages] of owner.lists) {
        for (const member of hits[listed < 0 ? ~listed : listed]) {
          yield rank(query, owner, member, pages, listed < 0);
        }
      }
    }
  }

  function find(query) {
    const { names } = query;
    const best = new Map();
    for (const item of candidates({ ...query, words: names.map(fold) })) {
      if (item && !(best.has(item.key) && lowest(best.get(item.key), item) <= 0)) {
        best.set(item.key, item);
      }
    }
    // A name in lower case may be a variable, a Java package or a word such as `public`.
    const isSpare = names.length > 1 && /^[a-z]/.test(names[0]) && !index.moduleParts.has(names[0]);
    if (!best.size && isSpare) return find({ ...query, names: names.slice(1) });
    return [...best.values()].sort(lowest);
  }

  // The box

  function element(tag, textContent) {
    return Object.assign(document.createElement(tag), { textContent });
  }

  function option({ page, kind, member }, at) {
    const link = element("a", "");
    const isOwned = member && !page.path.startsWith("package-root/");
    const name = element("code", isOwned ? `${page.label}.` : "");
    name.append(element("b", member ?? page.label));
    const where = page.module.title;
    link.append(name, " ", element("small", member ? where : `${kind}, ${where}`));
    link.href = root + page.path + (member ? `#${member}` : "");
    link.id = `search-result-${at}`;
    link.tabIndex = -1;
    link.setAttribute("role", "option");
    return link;
  }

  function activate(at) {
    const options = [...list.children];
    if (!options.length) return;
    active = (at + options.length) % options.length;
    options.forEach((each, n) => each.setAttribute("aria-selected", n === active));
    input.setAttribute("aria-activedescendant", options[active].id);
    // Not scrollIntoView, which may move the page too.
    const { offsetTop: top, offsetHeight: height } = options[active];
    list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + height - list.clientHeight));
  }

  function setOpen(open) {
    popup.hidden = !open;
    input.setAttribute("aria-expanded", open);
    input.removeAttribute("aria-activedescendant");
  }

  function show() {
    const query = parse(input.value);
    setOpen(!index || query.names.length > 0);
    if (popup.hidden) return;
    const found = index ? find(query) : [];
    list.replaceChildren(...found.slice(0, SHOWN).map(option));
    const count = found.length === 1 ? "1 result" : `${found.length || "No"} results`;
    const text = found.length > SHOWN ? `The first ${SHOWN} of ${count}` : count;
    note.textContent = status.textContent = index ? text : waiting;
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
