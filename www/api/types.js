// The types of the public API. This module holds no code.

/** @typedef {[x: number, y: number] | number[]} Point In three dimensions it has a z, which is 0 unless given. */
/** @typedef {ArrayLike<number>} Ids */
/** @typedef {Record<string, any>} Scene A scene as `docs/scenes.md` and the JSON Schema describe it. */
/** @typedef {Record<string, any>} Recording A JSON-safe record of a run. */

/**
 * Where `spawn` puts agents: at a point, in a disc or in a box. It may also change what they start with.
 * @typedef {object} Placement
 * @property {number} [count] 1 unless given.
 * @property {Point} [at] The exact point, or the centre of the disc.
 * @property {number} [radius] The radius of the disc.
 * @property {Point} [min] The lower left corner of the box.
 * @property {Point} [max] The upper right corner of the box.
 * @property {number} [heading] In radians; random unless given.
 * @property {number} [pitch] In three dimensions, in radians up from the xy-plane; 0 if only `heading` is given.
 * @property {number} [speed] 0 unless given.
 * @property {number} [spacing] The least distance between any two of them.
 * @property {Record<string, number | string>} [vars] Starting values, as numbers or formulas, in place of the prefab's.
 * @property {boolean} [squeeze] Puts solid agents there even if there is no room. The next tick parts them.
 * @property {string[]} [groups] Their labels, in place of the prefab's.
 * @property {string} [skin] Their colour, in place of the prefab's.
 * @property {string | { steering: object } | { brain: string }} [mind] A mind that is assigned to them.
 * @property {string} [assignedTo] The label that the tree in `mind` is assigned to.
 * @property {number} [speedFactor] 1 unless given.
 * @property {string} [hive] The label of the hive that they join.
 * @property {string} [table] The name of a loaded CSV file, with a row for each agent.
 */

/**
 * What `setAgent` changes. What is not given stays as it is.
 * @typedef {object} AgentChange
 * @property {Point} [at] Its place. A solid agent needs room there.
 * @property {number} [heading] In radians, counter-clockwise from +x.
 * @property {number} [pitch] In three dimensions, in radians up from the xy-plane.
 * @property {number} [speed] The speed that it has now, in units a second.
 * @property {number} [speedFactor] The factor on its speeds, in place of any that its group was given.
 * @property {string} [skin] Its colour.
 * @property {Record<string, number | boolean>} [vars]
 */

/**
 * What a world keeps besides its state.
 * @typedef {object} Keeping
 * @property {boolean} [events] Whether it keeps what `events()` gives; false unless given.
 * @property {boolean} [record] Whether it keeps its edits, for `recording()`; true unless given.
 */

/**
 * @typedef {object} SceneOptions
 * @property {"living" | "placed"} [agents] With `living`, the scene's own spawns place those of their agents
 *   that still live, and added ones start where they are. With `placed`, all start where they are.
 */

/**
 * Something that is odd or wrong in a file. It has a line and a column if its place is known.
 * @typedef {{ message: string, line?: number, column?: number }} AssetProblem
 */

/**
 * What loading a file gave.
 * @typedef {object} Asset
 * @property {"behavior" | "group" | "prefab" | "table"} kind
 * @property {string} name
 * @property {string[]} warnings Each starts with its line and column.
 * @property {Required<AssetProblem>[]} problems The same warnings, with their places as fields.
 * @property {number} agents How many living agents run this text of a tree, directly or through a lookup,
 *   or are of this prefab or its children.
 * @property {AssetProblem | null} unusable Why the tree or the prefab cannot be used as things stand.
 * @property {number} [rows] For a table, how many of its rows stand for agents.
 * @property {string[]} [prefabs] For a table, the different names in its `prefab` column.
 */

/**
 * One entry of a world's log.
 * @typedef {object} LogRecord
 * @property {string} text
 * @property {"log" | "warning" | "error"} level
 * @property {number} tick How many ticks had been finished when it was logged.
 * @property {string} [brain] The brain that it is about.
 * @property {string} [action] The action that it is about.
 * @property {number} [line] In the brain's source, or in the asset file that `text` names.
 * @property {number} [column]
 */

/**
 * @typedef {((({ shape: "circle", at: Point, radius: number }
 *   | { shape: "box", at: Point, size: Point, angle?: number }
 *   | { shape: "segment", from: Point, to: Point, thickness?: number }
 *   | { shape: "polygon", points: Point[] }) & { bottom?: number, top?: number })
 *   | { shape: "sphere", at: Point, radius: number }) & { layer?: string, solid?: boolean, skin?: string }} Obstacle
 */

/**
 * Copies of the agents' columns, in id order.
 * @typedef {object} Agents
 * @property {number} count
 * @property {Uint32Array} id
 * @property {Float32Array} x
 * @property {Float32Array} y
 * @property {Float32Array} [z] In three dimensions.
 * @property {Float32Array} heading
 * @property {Float32Array} [pitch] In three dimensions.
 * @property {Float32Array} speed
 * @property {Record<string, Float32Array>} vars Each var that any prefab has. An agent that lacks one has 0.
 */

/**
 * A copy of a scene's patches.
 * @typedef {object} Patches
 * @property {number} columns
 * @property {number} rows
 * @property {Point} min The lower left corner.
 * @property {number} size The side of a cell.
 * @property {Record<string, Float32Array>} vars Row by row from the lower left.
 */

/**
 * Views of wasm memory, in any order, valid until the next call into the library.
 * @typedef {object} View
 * @property {number} count
 * @property {Uint32Array} id
 * @property {Float32Array} x
 * @property {Float32Array} y
 * @property {Float32Array} [z] In three dimensions.
 * @property {Float32Array} dirX
 * @property {Float32Array} dirY
 * @property {Float32Array} [dirZ] In three dimensions.
 * @property {Float32Array} speed
 * @property {Uint32Array} look An index into `looks()`.
 * @property {Uint8Array} pose Flags: 1 walking, 2 just collided, 4 just struck, 8 just hurt, 16 fleeing.
 */

/**
 * What the agents that are drawn alike have in common.
 * @typedef {object} Look
 * @property {string} prefab
 * @property {"bird" | "walker" | "bug"} body
 * @property {string} skin
 * @property {number} radius
 * @property {string[]} groups
 * @property {string | null} hive
 * @property {boolean} unison
 * @property {boolean} sensesPlayer
 * @property {boolean} avoidsObstacles
 * @property {string | null} silhouette
 * @property {ColorBy} [colorBy]
 */

/**
 * How the agents of a look are coloured by a value.
 * @typedef {object} ColorBy
 * @property {string} value The formula.
 * @property {"viridis" | "hue" | string[]} scale
 * @property {number} min
 * @property {number} max
 * @property {string | null} label
 */

/**
 * A label, the agents that carry it, and its hive.
 * @typedef {object} Group
 * @property {string} label
 * @property {number[]} members
 * @property {{ id: number, behavior: string | null, unison: boolean, members: number[] } | null} hive
 */

/**
 * The reply to a console line.
 * @typedef {object} CommandReply
 * @property {string} text What happened, in words for a person.
 * @property {number | null} agents How many agents it reached; `null` for a command that is not about agents.
 */

/**
 * Measures of how a set of agents moves together.
 * @typedef {object} Metrics
 * @property {number} count
 * @property {number} polarization
 * @property {number} rotation
 * @property {number} meanSpeed
 * @property {number} nearestDistance
 * @property {Point | null} centroid
 * @property {number} clusters
 */

/**
 * A mind of steering rules, as `inspect` shows it.
 * @typedef {object} SteeringMind
 * @property {"steering"} type
 * @property {number[]} neighbors Those whom it perceives, before any filter.
 * @property {{ type: string, label?: string, weight: number, move: Point, weighted: Point }[]} rules
 * @property {Point} wanted The sum of the weighted moves, times `drive`.
 * @property {number} neighborRadius
 * @property {number} avoidanceRadius
 * @property {number | null} fieldOfView
 */

/**
 * A behaviour tree, as `inspect` shows it.
 * @typedef {object} TreeMind
 * @property {"tree"} type
 * @property {string} name
 * @property {string[]} running The node names from the root to the running leaf.
 * @property {Record<string, any>} state Its keys are not promised.
 * @property {{ name: string, depth: number, running: boolean, begun: boolean, tree?: string, left?: number }[]} nodes
 * @property {SteeringMind} [steering] The composite of the `steer` leaf that ran on the last tick.
 */

/**
 * A brain, as `inspect` shows it.
 * @typedef {object} BrainMind
 * @property {"brain"} type
 * @property {string} name
 * @property {number} accel
 * @property {number} turn
 * @property {string | null} error
 * @property {boolean} collided
 * @property {number} sensorRadius
 * @property {number[]} agents The ids that it senses, nearest first.
 * @property {Point[]} things The nearest point of each thing that it senses.
 * @property {unknown} memory
 */

/** @typedef {SteeringMind | TreeMind | BrainMind} Mind */

/**
 * What `inspect` tells of one agent.
 * @typedef {object} Inspection
 * @property {number} id
 * @property {string} prefab
 * @property {"bird" | "walker" | "bug"} body
 * @property {number} radius
 * @property {number} x
 * @property {number} y
 * @property {number} [z] In three dimensions.
 * @property {number} heading
 * @property {number} [pitch] In three dimensions.
 * @property {number} speed
 * @property {number} speedFactor
 * @property {number} health
 * @property {string} skin
 * @property {string[]} groups
 * @property {string | null} hive
 * @property {Mind | null} mind
 * @property {Point} [driven] The wanted velocity that stands in for that mind, while it is driven.
 * @property {boolean} assigned Whether `restore` would take its mind away.
 * @property {Mind | null} remembered The mind that `restore` would resume.
 * @property {Record<string, number>} vars
 * @property {Record<string, number[]>} senses The ids of the agents or obstacles in each, nearest first.
 * @property {{ label: string | null, when: boolean, rate: number | null }[]} steps Each as the world now stands.
 */

/**
 * An agent as a brain senses it. It has `vars` in a world where any prefab has some, and `z` and
 * `pitch` in three dimensions.
 * @typedef {{ id: number, prefab: string, x: number, y: number, heading: number, speed: number, radius: number,
 *   z?: number, pitch?: number, vars?: Record<string, number> }} Neighbor
 */
/** @typedef {{ id: number, shape: string, layer: string, solid: boolean, x: number, y: number, z?: number }} Thing */

/**
 * @typedef {Neighbor & { accel: number, turn: number, minAccel: number, maxAccel: number, minTurn: number,
 *   maxTurn: number, collided: boolean, memory: Record<string, any> }} Me
 */

/**
 * What a brain or an action is given to work with.
 * @typedef {object} Tools
 * @property {(target: number, current: number) => number} angleDiff The signed short way round.
 * @property {() => number} random From the agent's seeded stream, in [0, 1).
 * @property {number} dt
 * @property {number} time
 * @property {{ type: "open" | "walls" | "wrap", min: Point, max: Point }} bounds
 */

/** @typedef {(me: Me, agents: Neighbor[], things: Thing[], tools: Tools) => { accel?: number, turn?: number, climb?: number } | void} Brain */
/** @typedef {(me: Me, params: any, tools: Tools & { setTarget(at: Point): void }) => "success" | "failure" | "running"} Action */

/**
 * The page's own brains and actions, by the names that a scene uses for them.
 * @typedef {object} OwnFunctions
 * @property {Record<string, Brain>} [brains]
 * @property {Record<string, Action>} [actions]
 */

/**
 * A point in a run that `replay` can start from.
 * @typedef {object} Keyframe
 * @property {number} tick
 * @property {number} edits How many of the run's edits came before it.
 * @property {Uint8Array} snapshot
 */

/**
 * How to follow and cancel a long call.
 * @typedef {object} Progress
 * @property {(fraction: number) => void} [onProgress] Called now and then, and with 1 at the end.
 * @property {AbortSignal} [signal] Cancels the work; the call then rejects with the code `aborted`.
 */

export {};
