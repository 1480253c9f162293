// Compresses a glTF binary with Google's Draco encoder. Usage: draco.cjs IN OUT
const { NodeIO } = require("@gltf-transform/core");
const { KHRDracoMeshCompression, KHRONOS_EXTENSIONS } = require("@gltf-transform/extensions");
const draco = require("draco3dgltf");

/** @param {string[]} files */
async function compress([input, output]) {
  const encoder = await draco.createEncoderModule();
  const io = new NodeIO().registerExtensions(KHRONOS_EXTENSIONS).registerDependencies({ "draco3d.encoder": encoder });
  const document = await io.read(input);
  document.createExtension(KHRDracoMeshCompression).setRequired(true);
  await io.write(output, document);
}

compress(process.argv.slice(2));
