// bundle.mjs supplies this from the build.
declare module "skulk_core" {
  const factory: import("./engine.js").Factory<import("./engine.js").Native>;
  export default factory;
}
