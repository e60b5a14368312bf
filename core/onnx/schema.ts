/** These are the field tags of onnx.proto, for the messages that we read or write. */
export const MODEL = { irVersion: 1, graph: 7, operatorSet: 8, metadata: 14 };
export const OPERATOR_SET = { version: 2 };
export const ENTRY = { key: 1, value: 2 };
export const GRAPH = { node: 1, name: 2, initializer: 5, input: 11, output: 12 };
export const NODE = { input: 1, output: 2, operator: 4, attribute: 5 };
export const ATTRIBUTE = { name: 1, integer: 3, integers: 8, type: 20 };
export const TENSOR = { dims: 1, dataType: 2, name: 8, rawData: 9, externalData: 13 };
export const VALUE_INFO = { name: 1, type: 2 };
export const TYPE = { tensor: 1 };
export const TENSOR_TYPE = { elementType: 1, shape: 2 };
export const SHAPE = { dimension: 1 };
export const DIMENSION = { length: 1, name: 2 };

/** The index is the element type's number in the file. */
export const ELEMENT_TYPES = 'unknown float32 uint8 int8 uint16 int16 int32 int64 string bool float16 float64'.split(
  ' ',
);
