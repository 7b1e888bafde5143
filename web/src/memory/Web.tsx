import { type CSSProperties, type KeyboardEvent, useEffect, useMemo, useRef, useState } from "react";
import { graphql, type ResultOf } from "../api/graphql";
import { fonts, measure } from "../reef/draw/text";
import { around, type Box, between, distance, type Point } from "../reef/layout/geometry";
import { FONT } from "../reef/layout/pills";
import type { Size } from "../shell/size";
import { useStore } from "../shell/store";
import { type Arrangement, arrange, captionBox, towards } from "./arrangement";
import { useVisit } from "./asking";
import { Dot, NamedFields, openEntity, tinted } from "./Dot";
import { nameRelation } from "./kinds";

export const GraphQuery = graphql(
  `query MemoryGraph(
    $at: DateTime, $scope: String!, $first: Int!, $kinds: [EntityKind!], $around: ID, $wanted: Boolean!
  ) {
    mind(at: $at) {
      memoryGraph(scope: $scope, first: $first, kinds: $kinds, around: $around) @include(if: $wanted) {
        nodes { ...MemoryNamed weight }
        edges { source target relations together }
      }
    }
  }`,
  [NamedFields],
);

type Answer = NonNullable<ResultOf<typeof GraphQuery>["mind"]["memoryGraph"]>;
type Node = Answer["nodes"][number];

const [NAME_FONT, CAPTION_FONT] = [`500 12px ${FONT}`, `11px ${FONT}`];
/** As in the style sheet: the room for a dot, and for a line of its name. */
const [DOT_ROOM, LINE] = [26, 15];
const WAYS: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

const radiusOf = ({ weight }: Node) => 4.5 + 8.5 * weight;
const dotOf = ({ x, y, width }: Box): Point => ({ x: x + width / 2, y: y + DOT_ROOM / 2 });

/** What a node covers of its box: its dot, and its name. */
const inkOf = (box: Box): Box[] => [
  around(dotOf(box), DOT_ROOM - 4),
  { x: box.x + 4, y: box.y + DOT_ROOM, width: box.width - 8, height: box.height - DOT_ROOM - 4 },
];

/** One stop for Tab, with the arrows moving from node to node. */
export function Web({ nodes, edges, size, open }: Answer & { size: Size; open: string | null }) {
  const { scope } = useVisit();
  const { boxes } = useArrangement(nodes, edges, size);
  const [pointed, setPointed] = useState<string | null>(null);
  const [visited, setVisited] = useState<string | null>(null);
  const [lit, stop] = [
    [pointed, open],
    [visited, open, nodes[0]?.id],
  ].map((ids) => ids.find((id) => id && boxes.has(id)));
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const taken = [...boxes.values()].flatMap(inkOf);
  const lines = edges.flatMap(({ source, target, relations, together }) => {
    const [a, b, head] = [boxes.get(source), boxes.get(target), byId.get(target)];
    if (!a || !b || !head) return [];
    const [from, to] = [dotOf(a), dotOf(b)];
    const own = source === lit || target === lit;
    const text = own ? relations.map(nameRelation).join(", ") : "";
    const room = { width: Math.min(130, measure(text, CAPTION_FONT) + 12), height: 17 };
    const caption = text ? captionBox(from, to, room, taken) : undefined;
    if (caption) taken.push(caption);
    const end = between(to, from, (radiusOf(head) + 3) / distance(from, to));
    const kind = (target === lit ? (byId.get(source) ?? head) : head).kind;
    return { source, target, kind, from, end, own, together, fact: relations.length > 0, text, caption };
  });
  const near = new Set(lines.flatMap(({ own, source, target }) => (own ? [source, target] : [])));

  const move = (event: KeyboardEvent<HTMLElement>) => {
    const way = WAYS[event.key];
    if (!way) return;
    event.preventDefault();
    const next = towards(boxes, (event.target as HTMLButtonElement).value, way);
    [...event.currentTarget.querySelectorAll("button")].find(({ value }) => value === next)?.focus();
  };
  return (
    <div className="memory-web" data-lit={!!lit}>
      <svg aria-hidden="true" {...size}>
        <marker
          id="memory-arrow"
          viewBox="0 0 8 8"
          refX="7"
          refY="4"
          markerWidth="8"
          markerHeight="8"
          markerUnits="userSpaceOnUse"
          orient="auto"
        >
          <path d="M0 1 8 4 0 7z" />
        </marker>
        {lines.map(({ source, target, kind, from, end, own, fact, together }) => (
          <path
            key={`${source} ${target}`}
            d={`M${from.x} ${from.y}L${end.x} ${end.y}`}
            style={tinted(kind)}
            data-own={own}
            data-fact={fact}
            strokeWidth={fact ? 1.3 : Math.min(2.5, 0.8 + together / 5)}
            markerEnd={fact && own ? "url(#memory-arrow)" : undefined}
          />
        ))}
      </svg>
      {lines.map(
        ({ source, target, caption, text }) =>
          caption && (
            <span
              key={`${source} ${target}`}
              className="memory-caption clip"
              style={placed(caption)}
              aria-hidden="true"
            >
              {text}
            </span>
          ),
      )}
      <ul aria-label="Nodes" onKeyDown={move}>
        {/* In an order that never changes, since a button that is moved loses the focus. */}
        {nodes
          .toSorted((a, b) => a.id.localeCompare(b.id))
          .map((node) => {
            const box = boxes.get(node.id);
            if (!box) return null;
            const style = { ...placed(box), ...tinted(node.kind), "--radius": `${radiusOf(node)}px` };
            return (
              <li key={node.id} style={style} data-near={node.id === lit || near.has(node.id)}>
                <button
                  type="button"
                  value={node.id}
                  title={node.name}
                  tabIndex={node.id === stop ? 0 : -1}
                  aria-label={`${node.name}, ${node.kind.toLowerCase()}, ${node.tier}`}
                  aria-pressed={node.id === open}
                  onClick={() => openEntity(scope, node.id === open ? null : node.id)}
                  onPointerEnter={(event) => event.pointerType !== "touch" && setPointed(node.id)}
                  onPointerLeave={() => setPointed(null)}
                  onFocus={(event) => {
                    setVisited(node.id);
                    if (event.target.matches(":focus-visible")) setPointed(node.id);
                  }}
                  onBlur={() => setPointed(null)}
                >
                  <Dot {...node} />
                  <span className="memory-name">{node.name}</span>
                </button>
              </li>
            );
          })}
      </ul>
    </div>
  );
}

function placed({ x, y, width, height }: Box): CSSProperties {
  return { left: x, top: y, width, height };
}

function useArrangement(nodes: Answer["nodes"], edges: Answer["edges"], size: Size): Arrangement {
  useStore(fonts);
  const widest = size.width < 500 ? 100 : 124;
  const pieces = nodes.map(({ id, name }) => {
    const width = Math.ceil(measure(name.slice(0, 80), NAME_FONT)) + 14;
    return {
      id,
      width: Math.min(widest, Math.max(40, width)),
      height: DOT_ROOM + LINE * (width > widest ? 2 : 1) + 4,
    };
  });
  const ties = edges.map(({ source, target, relations }) => ({
    source,
    target,
    strong: relations.length > 0,
  }));
  const before = useRef<Arrangement>(undefined);
  const shape = JSON.stringify([pieces, ties]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: `shape` stands for the pieces and the ties
  const arrangement = useMemo(() => arrange(pieces, ties, size, before.current), [shape, size]);
  useEffect(() => {
    before.current = arrangement;
  }, [arrangement]);
  return arrangement;
}
