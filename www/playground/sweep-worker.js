import { sweep } from "../api/index.js";

addEventListener("message", ({ data: { scene, plan } }) => {
  sweep(scene, { ...plan, onProgress: (progress, rows) => postMessage({ progress, rows }) }).catch((error) =>
    postMessage({ error: error.message }),
  );
});
