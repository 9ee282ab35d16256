// Reads HDF5 through h5wasm for the Rust worker. It knows nothing of SOFA.

import { Dataset, File as Hdf5File, Group, ready } from "./hdf5_hl.js";

const h5wasm = await ready;
// Without this a failed read returns stale memory: the previous file's data.
h5wasm.activate_throwing_error_handler();

const PIECE = 1 << 16;
const LONGEST_TEXT = 2000;
const MOST_ATTRIBUTES = 200;
let mounts = 0;

class Container {
  /**
   * Looking an object up, and its layout, costs more than reading a small one.
   * @type {Map<string, ReturnType<Hdf5File["get"]>>}
   */
  objects = new Map();

  /** @param {Uint8Array | Blob} source a Blob is read in pieces, and never held whole */
  constructor(source) {
    this.folder = `/mount${mounts++}`;
    h5wasm.FS.mkdir(this.folder);
    const { WORKERFS, MEMFS } = Reflect.get(h5wasm.FS, "filesystems");
    if (source instanceof Blob) {
      h5wasm.FS.mount(WORKERFS, { blobs: [{ name: "file", data: source }] }, this.folder);
    } else {
      h5wasm.FS.mount(MEMFS, {}, this.folder);
      h5wasm.FS.createDataFile(this.folder, "file", source, true, false, true);
    }
    try {
      this.file = new Hdf5File(`${this.folder}/file`, "r");
    } catch (error) {
      this.unmount();
      throw error;
    }
  }

  /**
   * @param {string} path
   * @returns {ReturnType<Hdf5File["get"]>}
   */
  object(path) {
    if (!this.objects.has(path)) this.objects.set(path, this.file.get(path));
    return this.objects.get(path) ?? null;
  }

  /**
   * @param {string} path
   * @returns {string} JSON: each readable attribute as text
   */
  attributes(path) {
    const object = this.object(path);
    if (!(object instanceof Group || object instanceof Dataset)) return "{}";
    const names = Object.keys(object.attrs).filter(
      (name) => !/^(_|DIMENSION_LIST|REFERENCE_LIST)/.test(name),
    );
    const texts = names.slice(0, MOST_ATTRIBUTES).flatMap((name) => {
      try {
        const text = String(object.get_attribute(name, false) ?? "");
        return [[name, text.slice(0, LONGEST_TEXT).toWellFormed()]];
      } catch {
        return []; // Descriptive text never decides whether a file loads.
      }
    });
    return JSON.stringify(Object.fromEntries(texts));
  }

  /**
   * @param {string} name
   * @returns {string} JSON: the declared layout, or null
   */
  dataset(name) {
    const dataset = this.object(name);
    if (!(dataset instanceof Dataset)) return "null";
    const { shape, chunks } = dataset.metadata;
    const filters = dataset.filters.map((filter) => filter.id);
    return JSON.stringify({ shape: shape ?? [0], chunk_rows: chunks?.[0] ?? 1, filters });
  }

  /**
   * Hands rows `start` to `end` to `sink` as doubles, a piece at a time.
   * @param {string} name
   * @param {number} start
   * @param {number} end
   * @param {(piece: Float64Array) => void} sink
   * @returns {void}
   */
  read(name, start, end, sink) {
    const dataset = /** @type {Dataset} */ (this.object(name));
    const values = dataset.shape?.length ? dataset.slice([[start, end]]) : [dataset.value];
    if (values instanceof Float32Array || values instanceof Float64Array) {
      const doubles = new Float64Array(Math.min(PIECE, values.length));
      for (let at = 0; at < values.length; at += PIECE) {
        const piece = values.subarray(at, at + PIECE);
        doubles.set(piece);
        sink(doubles.subarray(0, piece.length));
      }
    } else {
      sink(Float64Array.from(/** @type {ArrayLike<unknown>} */ (values), Number));
    }
  }

  /** @returns {void} */
  close() {
    try {
      this.file.close();
    } finally {
      this.unmount();
    }
  }

  /** @returns {void} */
  unmount() {
    h5wasm.FS.unmount(this.folder);
    h5wasm.FS.rmdir(this.folder);
  }
}

/**
 * @param {Uint8Array | Blob} source
 * @returns {Container}
 */
export function open(source) {
  return new Container(source);
}
