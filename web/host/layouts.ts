// The structs of the C headers, as wasm32 lays them out. tests/host.test.mjs has the compiler check each offset.

export type Kind = "bool" | "i32" | "u32" | "i64" | "u64" | "f64" | "pointer" | "text" | "value" | "corners";

const SIZES = { bool: 1, i32: 4, u32: 4, pointer: 4, text: 4, i64: 8, u64: 8, f64: 8, value: 16, corners: 64 };

export interface Layout {
  size: number;
  fields: { name: string; kind: Kind; offset: number }[];
}

/** Each declaration is a kind and then the names of its fields. */
function struct(...declarations: `${Kind} ${string}`[]): Layout {
  const fields: Layout["fields"] = [];
  let end = 0;
  let widest = 1;
  for (const declaration of declarations) {
    const [kind, ...names] = declaration.split(" ") as [Kind, ...string[]];
    const alignment = Math.min(SIZES[kind], 8);
    widest = Math.max(widest, alignment);
    for (const name of names) {
      const offset = Math.ceil(end / alignment) * alignment;
      fields.push({ name, kind, offset });
      end = offset + SIZES[kind];
    }
  }
  return { size: Math.ceil(end / widest) * widest, fields };
}

export const layouts = {
  point: struct("f64 x y"),
  entry: struct("value key value"),
  options: struct(
    "u32 size",
    "u64 seed",
    "u32 tickRate",
    "pointer user allocate log readFile",
    "u64 turnWork turnBytes sceneWork heapBytes",
    "u32 maxActors maxChildren maxTasks maxTimers maxEvents",
    "u64 maxBullets",
    "pointer listFolder fileStamp",
    "text hostTag",
  ),
  wallOptions: struct(
    "u32 size",
    "f64 x y w h",
    "pointer points",
    "u32 pointCount",
    "text blocks",
    "bool transparent oneWay",
  ),
  spawnOptions: struct("u32 size", "f64 x y", "text name", "pointer params tags", "u32 tagCount", "bool host"),
  body: struct("f64 x y radius w h mass", "bool solid kinematic"),
  command: struct("u64 actor", "f64 vx vy impulseX impulseY teleportX teleportY", "bool teleports"),
  report: struct("u64 actor", "f64 x y vx vy"),
  contact: struct("u64 actor other", "f64 nx ny"),
  shown: struct("text name", "f64 value"),
  pose: struct(
    "u64 actor",
    "f64 x y previousX previousY vx vy facing look",
    "text type name state",
    "pointer shown",
    "u32 shownCount",
    "bool hasBody faulted paused displays",
  ),
  shownText: struct("text name text", "f64 seconds"),
  telegraph: struct("f64 x y facing radius angle length width progress", "text color", "bool follows"),
  display: struct("u32 size", "f64 stateSeconds", "pointer texts telegraphs", "u32 textCount telegraphCount"),
  volley: struct("u64 id", "u32 first count", "text type hits", "u64 source", "f64 damage"),
  bulletArrays: struct(
    "u32 size count",
    "pointer x y previousX previousY vx vy facingX facingY radius variant",
    "u32 volleyCount",
    "pointer volleys",
  ),
  hit: struct("u64 actor", "f64 x y nx ny distance"),
  probe: struct(
    "u32 size",
    "f64 radius w h",
    "pointer points",
    "u32 pointCount",
    "f64 angle",
    "u64 body",
    "text tag",
    "u64 stops",
  ),
  event: struct(
    "i32 kind line",
    "i64 tick",
    "u64 actor",
    "text actorName type state name from cause file message traceback",
    "u64 action",
    "value data",
  ),
  call: struct("pointer world user", "text name", "u64 actor", "pointer args", "u32 argCount"),
  subject: struct("u32 layer", "pointer pose", "text label", "bool active off striking"),
  drawOptions: struct("u32 size", "pointer user", "u32 layers", "f64 x y w h lag", "pointer circle polygon line"),
  tile: struct(
    "text image layer",
    "i32 sourceX sourceY sourceW sourceH",
    "corners corners",
    "f64 x y w h angle",
    "bool mirrored",
    "f64 opacity",
    "u32 tint clearColor",
  ),
  tileOptions: struct("u32 size", "pointer user", "f64 x y w h", "pointer tile"),
  stats: struct(
    "u32 size",
    "u64 actors faulted tasks timers contacts resumes scriptBytes totalBytes pathBytes bullets",
  ),
  recordOptions: struct("u32 size", "text path", "bool seekable", "u64 maxBytes"),
  replayOptions: struct(
    "u32 size",
    "text path",
    "pointer data",
    "u32 dataSize",
    "pointer world",
    "text scripts",
    "bool scriptsAsReload",
  ),
  timeline: struct(
    "u32 size",
    "i64 position length",
    "bool recording seekable replaying edited cut mismatched",
    "i64 mismatchPosition mismatchTick matchedTick",
    "u64 scriptsUsed",
    "text version scene missingFile",
    "u32 format",
  ),
  viewOptions: struct(
    "u32 size",
    "pointer renderer",
    "text title",
    "i32 width height",
    "text font",
    "bool inspectorOnly noInput",
    "pointer user step events log sound",
  ),
};
