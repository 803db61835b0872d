// npm run build [-- --quick]
import { buildProduct } from "./product.ts";

await buildProduct({ quick: process.argv.includes("--quick") });
console.log("Wrote dist/mlirplay and dist/site");
