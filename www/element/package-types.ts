// The types of `flockwork/element`. JSDoc cannot add to a global interface, so this one file is TypeScript.
import type { FlockworkError } from "../api/index.js";
import type { DrawDetail, FlockPlot, FlockSlider, FlockWork } from "./index.js";

export * from "./index.js";

/** The events that `<flock-work>` has of its own. */
export interface FlockWorkEventMap {
  load: Event;
  error: CustomEvent<FlockworkError>;
  select: CustomEvent<{ id: number } | null>;
  draw: CustomEvent<DrawDetail>;
}

// Each call has a form for the element's own events, and then the two that any element has.
declare module "./flock-work.js" {
  interface FlockWork {
    addEventListener<Type extends keyof FlockWorkEventMap>(
      type: Type,
      listener: (this: FlockWork, event: FlockWorkEventMap[Type]) => unknown,
      options?: boolean | AddEventListenerOptions,
    ): void;
    addEventListener<Type extends keyof HTMLElementEventMap>(
      type: Type,
      listener: (this: FlockWork, event: HTMLElementEventMap[Type]) => unknown,
      options?: boolean | AddEventListenerOptions,
    ): void;
    addEventListener(
      type: string,
      listener: EventListenerOrEventListenerObject,
      options?: boolean | AddEventListenerOptions,
    ): void;
    removeEventListener<Type extends keyof FlockWorkEventMap>(
      type: Type,
      listener: (this: FlockWork, event: FlockWorkEventMap[Type]) => unknown,
      options?: boolean | EventListenerOptions,
    ): void;
    removeEventListener<Type extends keyof HTMLElementEventMap>(
      type: Type,
      listener: (this: FlockWork, event: HTMLElementEventMap[Type]) => unknown,
      options?: boolean | EventListenerOptions,
    ): void;
    removeEventListener(
      type: string,
      listener: EventListenerOrEventListenerObject,
      options?: boolean | EventListenerOptions,
    ): void;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "flock-work": FlockWork;
    "flock-slider": FlockSlider;
    "flock-plot": FlockPlot;
  }
}
