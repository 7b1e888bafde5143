import { anything, useFilters } from "../plain/filters";

const CHECKS = { agent: Boolean, action: Boolean, dimension: anything, event: anything };

/** An agent with a class of action is a pair; without one, its dimensions. `event` is the open change. */
export const useAddress = () => useFilters("trust", CHECKS);
