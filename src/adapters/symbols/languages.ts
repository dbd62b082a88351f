export interface Language {
  extensions: string[];
  /** The name of its tree-sitter grammar. */
  grammar: string;
  /** Types of node that hold other symbols, and give them their name as a prefix. */
  containers: string[];
  /** Types of node that are a symbol. What is declared inside a function is not. */
  members: string[];
}

const SCRIPT = {
  containers: ['class_declaration', 'abstract_class_declaration', 'interface_declaration'],
  members: [
    'function_declaration',
    'generator_function_declaration',
    'method_definition',
    'variable_declarator',
    'assignment_expression',
    'public_field_definition',
    'type_alias_declaration',
    'enum_declaration',
  ],
};

export const LANGUAGES: Language[] = [
  { extensions: ['ts', 'mts', 'cts'], grammar: 'typescript', ...SCRIPT },
  { extensions: ['tsx'], grammar: 'tsx', ...SCRIPT },
  { extensions: ['js', 'mjs', 'cjs', 'jsx'], grammar: 'javascript', ...SCRIPT },
  {
    extensions: ['py', 'pyi'],
    grammar: 'python',
    containers: ['class_definition'],
    members: ['function_definition', 'assignment'],
  },
  {
    extensions: ['go'],
    grammar: 'go',
    containers: [],
    members: ['function_declaration', 'method_declaration', 'type_spec', 'const_spec', 'var_spec'],
  },
  {
    extensions: ['rs'],
    grammar: 'rust',
    containers: ['impl_item', 'trait_item'],
    members: [
      'function_item',
      'struct_item',
      'enum_item',
      'const_item',
      'static_item',
      'type_item',
      'macro_definition',
    ],
  },
  {
    extensions: ['java'],
    grammar: 'java',
    containers: ['class_declaration', 'interface_declaration', 'enum_declaration', 'record_declaration'],
    members: ['method_declaration', 'constructor_declaration', 'field_declaration'],
  },
  {
    extensions: ['c', 'h', 'cc', 'cpp', 'cxx', 'hh', 'hpp', 'hxx'],
    grammar: 'cpp',
    containers: ['class_specifier', 'struct_specifier'],
    members: ['function_definition', 'enum_specifier', 'preproc_def', 'preproc_function_def'],
  },
  {
    extensions: ['cs'],
    grammar: 'c-sharp',
    containers: ['class_declaration', 'interface_declaration', 'struct_declaration', 'record_declaration'],
    members: ['method_declaration', 'constructor_declaration', 'property_declaration', 'enum_declaration'],
  },
  { extensions: ['rb'], grammar: 'ruby', containers: ['class', 'module'], members: ['method', 'singleton_method'] },
  {
    extensions: ['php'],
    grammar: 'php',
    containers: ['class_declaration', 'interface_declaration', 'trait_declaration', 'enum_declaration'],
    members: ['function_definition', 'method_declaration'],
  },
];

const BY_EXTENSION = new Map(
  LANGUAGES.flatMap((language) => language.extensions.map((extension) => [extension, language] as const)),
);

export function languageOf(path: string): Language | undefined {
  return BY_EXTENSION.get(path.slice(path.lastIndexOf('.') + 1).toLowerCase());
}
