// Turns a brain's source text into a function inside QuickJS, or says where the text is wrong.

/** @import { QuickJSContext, QuickJSHandle } from "quickjs-emscripten-core" */

/**
 * Either the function, or a message and perhaps the place in the text that it is about.
 * @typedef {{ brain?: QuickJSHandle, message?: string, line?: number, column?: number }} Evaluation
 */

/** The name that the text has in stack traces, and the place that follows it there. */
const FILE_NAME = "brain";
const PLACE_IN_STACK = /brain:(?<line>\d+):(?<column>\d+)/;

/** This matches a function with no name, after any white space and comments. */
const ANONYMOUS_FUNCTION = /^(\s|\/\/.*|\/\*[\s\S]*?\*\/)*function\s*\(/;
/** That search runs outside the meter, so it looks only at the start of the text. */
const SEARCHED_LENGTH = 4096;

const NOT_A_FUNCTION = "It must be a function, such as (me, agents, things, tools) => ({ accel: 1, turn: 0 }).";

/**
 * Finds the function that a text stands for. That is the text itself if it is an expression, and
 * otherwise the value of its last statement.
 * @param {QuickJSContext} context
 * @param {string} source
 * @returns {Evaluation}
 */
export function evaluateBrain(context, source) {
  // Both forms put one line before the text, so that an error's place is found in the same way.
  const asExpression = `(\n${source.trimEnd().replace(/;$/, "")}\n)`;
  const asStatements = `\n${source}`;

  const parsesAsExpression = !context.evalCode(asExpression, FILE_NAME, { type: "global", compileOnly: true }).error;
  // A function with no name is never a statement, so only the expression shows its real mistake.
  const isAnonymousFunction = ANONYMOUS_FUNCTION.test(source.slice(0, SEARCHED_LENGTH));
  const code = parsesAsExpression || isAnonymousFunction ? asExpression : asStatements;

  const result = context.evalCode(code, FILE_NAME, { type: "global" });
  if (result.error) return describeError(context.dump(result.error), source);
  return context.typeof(result.value) === "function" ? { brain: result.value } : { message: NOT_A_FUNCTION };
}

/**
 * @param {any} thrown
 * @param {string} source
 * @returns {Evaluation}
 */
function describeError(thrown, source) {
  const message = thrown?.message ? `${thrown.name}: ${thrown.message}` : `It threw ${String(thrown)}.`;
  return { message, ...placeInSource(thrown?.stack, source) };
}

/**
 * The innermost place of a stack trace that lies in a brain's text, if any does.
 * @param {unknown} stack
 * @param {string} source
 * @returns {{ line: number, column: number } | undefined}
 */
export function placeInSource(stack, source) {
  const place = String(stack).match(PLACE_IN_STACK)?.groups;
  if (!place) return undefined;
  // The added first line is not counted, and an error at the added bracket is put on the last line.
  const line = Math.min(Number(place.line) - 1, source.split("\n").length);
  return { line, column: Number(place.column) };
}
