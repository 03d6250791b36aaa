// Search as you type. The index is loaded when the box is first used.
"use strict";

(() => {
  const SHOWN = 40;
  const MOST_WORDS = 30; // Each has a bit in a number.
  const KINDS = ["module", "message", "enum", "service", "builder", "interface", "class"];
  const FAMILY = ["message", "builder", "interface"];
  const { root, module: currentModule, name: currentName = "" } = document.body.dataset;
  const [input, popup, list, note, status] = ["input", "popup", "results", "note", "status"].map(
    (name) => document.getElementById(`search-${name}`),
  );
  let index = null;
  let waiting = "";
  let active = 0;
  let opensOnLoad = false;

  // Case and underscores do not count, so that `op_type` finds `getOpType`.
  const fold = (text) => text.toLowerCase().replaceAll("_", "");
  const folderOf = (module) => module.split(".").slice(0, -1).join(".");

  // The index

  // `distance` is from the module being read: itself, then its flavour, then its release.
  function describeModule(name, imports) {
    const reach = (module) => [module, ...(imports[module] ?? [])];
    const near = reach(currentModule);
    const distance = [
      name === currentModule,
      reach(name).some((each) => near.includes(each)),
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
    for (const [module, name, kind, fullName, path, own, inherited, deprecated] of pages) {
      if (!modules.has(module)) modules.set(module, describeModule(module, imports));
      const label = name || modules.get(module).title;
      const key = name ? `${name} ${fullName}` : label.split(".").at(-1);
      if (!owners.has(key)) {
        const family = FAMILY.includes(kind) ? fullName : key;
        const parts = fold(name || key).split(".");
        owners.set(key, { name, kind, family, parts, pages: [], lists: new Map() });
      }
      const owner = owners.get(key);
      const page = { label, path, deprecated, module: modules.get(module), order: modules.size };
      owner.pages.push(page);
      for (const listed of [own, ~inherited]) {
        if (!owner.lists.has(listed)) owner.lists.set(listed, []);
        owner.lists.get(listed).push(page);
      }
      if (module === currentModule && name === currentName) here = owner;
    }
    return { owners: [...owners.values()], here, modules: [...modules.values()] };
  }

  // A large schema repeats its names many times, and each is folded only once.
  function read(data) {
    const { owners, here, modules } = ownersOf(data);
    const names = new Map();
    const named = (name) => names.get(name) ?? names.set(name, { name, own: fold(name) }).get(name);
    return {
      ...data,
      owners,
      here,
      names,
      lists: data.members.map((listed) => (listed ? listed.split(" ").map(named) : [])),
      synonyms: new Map(Object.entries(data.synonyms)),
      moduleParts: new Set(modules.flatMap(({ parts }) => parts)),
    };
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
      script.addEventListener(type, () => {
        const opens = opensOnLoad;
        if (!popup.hidden) show();
        if (opens) open();
      });
    }
    document.head.append(script);
  }

  // The query

  // Of a pasted signature or call, the last name before a bracket is what is wanted.
  // The rest only breaks ties: the types that it takes, and a builder that it returns.
  function parse(text) {
    const call = [...text.matchAll(/([\w.#$]*\w) ?\(([^()]*)/g)].at(-1);
    const names = (call ? call[1] : text).split(/[\s.#$]+/).filter(fold).slice(-MOST_WORDS);
    const types = (call?.[2].match(/\w+/g) ?? []).map((n) => (n === "String" ? "str" : n));
    const builder = call && text.slice(0, call.index).match(/(\w+)\.Builder\s+$/);
    return { names, types, builder: builder && `${fold(builder[1])}.builder` };
  }

  // The same query in our names, if it has any of another library's, such as `onnx.load`.
  function translate(query) {
    const { synonyms } = index;
    if (!query.names.some((name) => synonyms.has(name))) return null;
    // Before another name, that of a module only says which library is meant.
    const isLibrary = (name, at) => at < query.names.length - 1 && synonyms.get(name) in index.imports;
    const names = query.names.flatMap((name, at) =>
      isLibrary(name, at) ? [] : (synonyms.get(name) ?? name).split("."),
    );
    return { ...query, names };
  }

  // The nearest of the pages whose module answers to each of those names.
  function choosePage(pages, names) {
    const answers = ({ module }, name) =>
      index.moduleParts.has(name) ? module.parts.includes(name) : module.place.includes(fold(name));
    let nearest = null;
    for (const page of pages) {
      const isNearer = !nearest || page.module.distance < nearest.module.distance;
      if (isNearer && names.every((name) => answers(page, name))) nearest = page;
    }
    return nearest;
  }

  const fit = (own, word) => (own === word ? 0 : own.startsWith(word) ? 1 : own.includes(word) ? 2 : 3);
  const pathOf = ({ owner, member }) => `.${owner.parts.join(".")}${member ? `.${member.own}` : ""}`;
  const takes = ({ listed, at }) => index.takes[listed].split(" ")[at].split(",");

  // Each gives a number, and the lower wins. Most comparisons need only the first few.
  const CRITERIA = [
    ({ own, spelt }) => fit(own, spelt.at(-1)),
    ({ own, spelt, owner }) => spelt.reduce((n, word) => n + (word !== own && !owner.parts.includes(word)), 0),
    ({ member }) => (member ? 1 : 0),
    (item) => item.spelt.length > 1 && !pathOf(item).endsWith(`.${item.spelt.join(".")}`),
    ({ owner }, { builder }) => Boolean(builder) && !owner.parts.join(".").endsWith(builder),
    (item, { types }) => (item.member && types.length ? -types.filter((t) => takes(item).includes(t)).length : 0),
    ({ owner }) => (owner === index.here ? 0 : owner.family === index.here?.family ? 1 : 2),
    ({ page }) => page.module.distance,
    ({ own }) => own.length,
    ({ owner }) => KINDS.indexOf(owner.kind),
    ({ page }) => page.order,
  ];

  function compare(a, b, query) {
    for (const criterion of CRITERIA) {
      const difference = criterion(a, query) - criterion(b, query);
      if (difference) return difference;
    }
    return 0;
  }

  // Each word must be in the item's class or module, or in its own name, and one in that.
  function eachMatch({ names }, offer) {
    const words = names.map(fold);
    const wordsIn = (own) => words.reduce((bits, word, at) => bits | (own.includes(word) << at), 0);
    for (const member of index.names.values()) member.words = wordsIn(member.own);
    for (const owner of index.owners) {
      const inOwner = owner.parts.reduce((bits, part) => bits | wordsIn(part), 0);
      // Members with the same words in their names share the page, so it is chosen once.
      const place = (bits, pages) => ({
        spelt: words.filter((_, at) => bits & (1 << at)),
        page: choosePage(pages, names.filter((_, at) => !(bits & (1 << at)))),
      });
      if (wordsIn(owner.parts.at(-1))) {
        const { spelt, page } = place(inOwner, owner.pages);
        if (page) offer({ owner, member: null, own: owner.parts.at(-1), spelt, page, listed: 0, at: 0 });
      }
      for (const [number, pages] of owner.lists) {
        // Every class has what it inherits, so that is listed only for one that is meant.
        const mustBeNamed = number < 0 && owner.family !== index.here?.family;
        if (mustBeNamed && !inOwner) continue;
        const listed = number < 0 ? ~number : number;
        const places = [];
        index.lists[listed].forEach((member, at) => {
          if (!member.words || (mustBeNamed && !(inOwner & ~member.words))) return;
          const { spelt, page } = (places[member.words] ??= place(inOwner | member.words, pages));
          if (page) offer({ owner, member, own: member.own, spelt, page, listed, at });
        });
      }
    }
  }

  // A getter is on all three classes of a message, and is listed once.
  const isSame = (a, b) =>
    a.member === b.member && (a.member ? a.owner.family === b.owner.family : a.page === b.page);

  // One more than is shown, in order. A short word matches most of a large schema, so
  // nothing else is kept or sorted.
  function best(query) {
    const kept = [];
    eachMatch(query, (item) => {
      if (kept.length > SHOWN && compare(item, kept[SHOWN], query) >= 0) return;
      const twin = kept.findIndex((other) => isSame(item, other));
      if (twin >= 0 && compare(item, kept[twin], query) >= 0) return;
      if (twin >= 0) kept.splice(twin, 1);
      kept.splice(kept.findLastIndex((other) => compare(other, item, query) <= 0) + 1, 0, item);
      kept.splice(SHOWN + 1);
    });
    // A name in lower case may be a variable, a Java package or a word such as `public`.
    const { names } = query;
    const isSpare = names.length > 1 && /^[a-z]/.test(names[0]) && !index.moduleParts.has(names[0]);
    return !kept.length && isSpare ? best({ ...query, names: names.slice(1) }) : kept;
  }

  // The schema may have the other library's name too, so both queries are answered.
  function find(query) {
    const found = [translate(query), query].filter(Boolean).flatMap(best);
    return found
      .filter((item, at) => found.findIndex((other) => isSame(item, other)) === at)
      .sort((a, b) => CRITERIA[0](a) - CRITERIA[0](b));
  }

  // The box

  function element(tag, textContent) {
    return Object.assign(document.createElement(tag), { textContent });
  }

  function option({ page, owner: { kind }, member: found, listed, at: place }, at) {
    const member = found?.name;
    const link = element("a", "");
    const isOwned = member && !member.includes(".") && !page.path.startsWith("package-root/");
    const name = element("code", isOwned ? `${page.label}.` : "");
    name.append(element("b", member ?? page.label));
    const where = page.module.title;
    if (page.deprecated || (found && index.deprecated[listed]?.includes(place))) {
      name.append(" ", Object.assign(element("span", "deprecated"), { className: "deprecated tag" }));
    }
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

  // Enter before the index has arrived is kept, until the reader types on or leaves.
  function open() {
    if (index) list.children[active]?.click();
    else opensOnLoad = true;
  }

  function setOpen(isOpen) {
    opensOnLoad = false;
    popup.hidden = !isOpen;
    input.setAttribute("aria-expanded", isOpen);
    input.removeAttribute("aria-activedescendant");
  }

  function show() {
    const query = parse(input.value);
    setOpen(!index || query.names.length > 0);
    if (popup.hidden) return list.replaceChildren();
    const found = index ? find(query) : [];
    list.replaceChildren(...found.slice(0, SHOWN).map(option));
    const count = found.length === 1 ? "1 result" : `${found.length || "No"} results`;
    const text = found.length > SHOWN ? `The first ${SHOWN} results` : count;
    note.textContent = status.textContent = index ? text : waiting;
    activate(0);
  }

  // The box may have had the focus before this script ran.
  for (const type of ["focus", "input"]) {
    input.addEventListener(type, () => {
      load();
      show();
    });
  }
  input.addEventListener("blur", () => setOpen(false));
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      if (popup.hidden) show();
      else activate(active + step);
    } else if (event.key === "Enter" && !popup.hidden && !event.isComposing) {
      open();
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
