// Makes an agent of each row of a CSV file that the user has dropped, and says what came of it.
import { counted, messageOf } from "../status-line.js";
import { spawnsTable } from "../work/population.js";

/** @import { World } from "../../api/index.js" */
/** @import { Page } from "../page.js" */
/** @import { AssetFile, Loaded, Report } from "./load-assets.js" */

/** The prefab of a table in a world that gives no hint of one. */
const DEFAULT_PREFAB = "bird";

/**
 * The prefab that most agents have, if there are any.
 * @param {World} world
 */
function commonestPrefab(world) {
  const looks = world.looks();
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const look of world.view().look) {
    const { prefab } = looks[look];
    counts.set(prefab, (counts.get(prefab) ?? 0) + 1);
  }
  const most = Math.max(...counts.values());
  return [...counts.keys()].find((prefab) => counts.get(prefab) === most);
}

/**
 * The prefabs that a table's rows become. The table's own word goes first, and then the user's choice.
 * @param {World} world
 * @param {Loaded} table
 * @param {number | null} selected The id of the agent that the user has picked.
 * @returns {string[]}
 */
function prefabsFor(world, { name, prefabs: listed = [] }, selected) {
  const known = world.names().prefabs;
  /** @param {string[]} names */
  const among = (names) => known.filter((prefab) => names.some((it) => it.toLowerCase() === prefab.toLowerCase()));
  const named = [among(listed), among([name])].find((prefabs) => prefabs.length > 0);
  if (named) return named;
  if (selected !== null && world.has(selected)) return [world.inspect(selected).prefab];
  return [commonestPrefab(world) ?? world.get("/spawn")[0]?.prefab ?? DEFAULT_PREFAB];
}

/**
 * Starts the scene's own spawns again, since they read the table that has just been replaced.
 * @param {Page} page
 * @param {World} world
 */
function respawn(page, world) {
  const values = { "/spawn": world.get("/spawn") };
  world.set(values);
  page.workspace.keep({ op: "set", values });
}

/**
 * Whether a table of this name has been spawned since the scene's own spawns last started again.
 * @param {Page} page
 * @param {string} path
 */
function hasBeenSpawned(page, path) {
  let isSpawned = false;
  for (const { op, table, values } of page.workspace.source?.kept ?? []) {
    if (op === "set" && "/spawn" in values) isSpawned = false;
    if (op === "spawn" && table?.toLowerCase() === path.toLowerCase()) isSpawned = true;
  }
  return isSpawned;
}

/**
 * Passes on what the world has logged: which rows and columns it left out, and whom it had to move.
 * @param {Page} page
 * @param {ReturnType<World["log"]>} notes
 * @param {Report} report
 */
export function reportNotes(page, notes, report) {
  page.log.add(notes);
  report.lines.push(...new Set(notes.map(({ text }) => text)));
}

/**
 * @param {Page} page
 * @param {World} world
 * @param {AssetFile} file
 * @param {Report} report
 */
export function loadTable(page, world, { path, bytes }, report) {
  page.log.add(world.log());
  try {
    const table = world.loadAsset(path, bytes);
    if (spawnsTable({ spawn: world.get("/spawn") }, path)) {
      const countBefore = world.count;
      respawn(page, world);
      report.lines.push(
        `The scene has started again from ${path}, with ${counted(world.count, "agent")} in place of ` +
          `${countBefore.toLocaleString("en")}. Any that were added by hand or from other tables are gone. Undo leads back.`,
      );
      return;
    }
    const isRepeat = hasBeenSpawned(page, path);
    for (const prefab of prefabsFor(world, table, page.figure.selected)) {
      const ids = world.spawn(prefab, { table: path });
      report.lines.push(`Added ${counted(ids.length, "agent")} of the prefab ${prefab} from ${path}.`);
    }
    if (isRepeat) {
      report.lines.push(
        `The agents of the earlier ${path} were not removed. To replace them, Undo both drops and drop it again.`,
      );
    }
  } catch (error) {
    // What is wrong inside a table is told with the file's name already.
    const message = messageOf(error).replace(" (at /table)", "");
    report.failures.push(message.startsWith(path) ? message : `${path}: ${message}`);
  } finally {
    reportNotes(page, world.log(), report);
  }
}
