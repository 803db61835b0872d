// Go's wasm_exec.js, which defines the global Go. vite.config.ts says where it is.
declare module "go-runtime";
