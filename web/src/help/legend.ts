export const SIGHTS = {
  Current:
    "One organism feeds another. Particles run while data flows; orange means that nothing is being taken.",
  Bubble: "A step of work. Large ones are milestones.",
  Ghost: "Something that an organism chose not to do, or that its tier withheld.",
  Halo: "Amber while an organism waits, and green for a moment when its action is approved.",
  Portal:
    "A tool or a service: outside ones at the top, local ones on the left. A pulse is a call, its answer or its failure.",
  Expedition:
    "A subagent, a search or a browser at work, or an allowed action, with a breadcrumb for each step. T0 to T4 is the tier.",
  Strata: "Memory, under the reef: a dot for each entity, by kind and tier. It sinks when it is promoted.",
  "The Deep": "A glow at the bottom, and an aurora above, while a model is called.",
  "Golden light":
    "Mindscape meditates on its log. In the navigator that is gold too, and a click on a finding selects its organism.",
  "Golden ripple":
    "A self-modification of the organism at its middle, and a spiral in the navigator. One over the whole reef changed Soul.md.",
};

export const STATES = {
  Idle: "Nothing to do.",
  Active: "At work.",
  Processing: "Calling a model, or deep in a task.",
  Waiting: "It needs a person, or another's result.",
  Blocked: "Something failed.",
  Paused: "It was told to stop, until it is resumed.",
  Silent: "It has stopped reporting.",
  Dormant: "It is not set up yet.",
};

export const GESTURES = {
  Click: "Ask why. Shift selects several.",
  Wheel: "Move through time.",
  Drag: "On the navigator, select a span of time.",
};
