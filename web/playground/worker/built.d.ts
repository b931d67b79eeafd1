// bundle.mjs supplies this from the build.
declare module "skulk_playground" {
  const factory: import("../../host/engine.js").Factory<import("./game.js").ViewNative>;
  export default factory;
}
