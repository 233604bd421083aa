// Short ways to write the parts of an OpenAPI document.
export const string = {type: 'string'};
export const integer = {type: 'integer'};
export const ref = (name) => ({$ref: `#/components/schemas/${name}`});
export const arrayOf = (items, description) => ({type: 'array', items, description});
export const object = (properties, required = Object.keys(properties)) => ({
  type: 'object',
  required,
  properties,
});
export const json = (description, schema) => ({description, content: {'application/json': {schema}}});
