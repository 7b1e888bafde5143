import { body, type Part, sway, tint, veil } from "./figure";
import { leaf } from "./shapes";

/** A feathered wing that rises from the origin and sweeps to the left. */
export const wing: Part = sway(
  0,
  0,
  0.08,
  0,
  tint(leaf(6, -46, -52, -112, 7, -7), leaf(4, -42, -70, -90, 7, -6)),
  veil(
    leaf(4, -34, -74, -66, 7, -5),
    leaf(4, -26, -70, -44, 7, -4),
    leaf(2, -16, -60, -24, 7, -4),
    leaf(0, -6, -46, -7, 6, -3),
  ),
  body("M6 6C18-14 18-40 4-56Q-8-68-26-80Q-24-66-16-58Q-32-54-20-42Q-34-34-20-26Q-28-16-16-10Q-14 4 6 6Z"),
);
