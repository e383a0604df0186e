// Projections, filters and type names. Operators of one level are loops, not recursion, so that a
// long chain needs no deep stack. No choice looks more than a few tokens ahead, so that parsing
// takes linear time.
grammar Rule;

options { caseInsensitive = true; }

// BOTH, LEADING or TRAILING as TRIM's first word. Anywhere else these are names.
tokens { TRIM_SIDE }

projection : item (',' item)* EOF;
filter     : expression EOF;
schema     : field (',' field)* EOF;
singleType : type EOF;

item
    : '\\'? '*' except?            # allColumns
    | path '.' '*' except?         # allFields
    | expression (AS path | word)? # oneColumn
    ;

except : EXCEPT '(' path (',' path)* ')';
path   : name ('.' name)*;

expression  : conjunction (OR conjunction)*;
conjunction : negation (AND negation)*;
negation    : NOT* value test*;

test
    : operator=('=' | '<>' | '!=' | '<' | '<=' | '>' | '>=') value
    | IS NOT? operator=(NULL | TRUE | FALSE | UNKNOWN)
    | IS NOT? operator=DISTINCT FROM value
    | NOT? operator=BETWEEN value AND value
    | NOT? operator=IN '(' expressions ')'
    | NOT? (operator=LIKE | operator=SIMILAR TO) value (ESCAPE value)?
    ;

value   : sum ('||' sum)*;
sum     : product (operators+=('+' | '-') product)*;
product : unary (operators+=('*' | '/' | '%') unary)*;
unary   : signs+=('+' | '-')* primary access*;
access  : '[' expressions? ']' | '.' name;

primary
    : token=(NUMBER | TEXT | TRUE | FALSE | NULL)                                    # literal
    | INTERVAL sign=('+' | '-')? amount=(TEXT | NUMBER) unit (TO unit)?              # interval
    | IDENTIFIER TEXT                                                                # typedLiteral
    | '(' expression ')'                                                             # parenthesised
    | CASE subject=expression? branch+ (ELSE otherwise=expression)? END              # cases
    | keyword=(CAST | TRY_CAST) '(' expression AS type ')'                           # cast
    | POSITION '(' value (IN | ',') value ((FROM | ',') value)? ')'                  # position
    | ROW '(' (rowField (',' rowField)*)? ')'                                        # row
    | function=(IDENTIFIER | QUOTED | MAP | ARRAY) '(' TRIM_SIDE? arguments? ')'     # call
    | name                                                                           # column
    ;

branch      : WHEN expressions THEN expression;
expressions : expression (',' expression)*;
arguments   : argument (separators+=(',' | FROM | FOR | PLACING) argument)*;
argument    : (parameters arrow='->')? expression;
parameters  : name | '(' name (',' name)* ')';
rowField    : expression (AS name)?;
unit        : IDENTIFIER ('(' NUMBER ')')?;

field : name type nullability?;
nullability : NOT? NULL;

type
    : ARRAY '<' type nullability? '>'                        # arrayType
    | MAP '<' type nullability? ',' type valueNullability=nullability? '>' # mapType
    | ROW ('<' field (',' field)* '>' | '(' field (',' field)* ')') # rowType
    | IDENTIFIER+ ('(' NUMBER (',' NUMBER)? ')' IDENTIFIER*)? # scalarType
    ;

// Only AND, AS, CASE, FALSE, NOT, NULL, OR, TRUE and WHEN are reserved.
name
    : word | BETWEEN | DISTINCT | ELSE | END | ESCAPE | EXCEPT | FOR | FROM | IN | IS | LIKE
    | PLACING | SIMILAR | THEN | TO
    ;

// The names that can be an alias without AS.
word
    : IDENTIFIER | QUOTED | ARRAY | CAST | INTERVAL | MAP | POSITION | ROW | TRY_CAST | UNKNOWN
    ;

AND : 'AND';
ARRAY : 'ARRAY';
AS : 'AS';
BETWEEN : 'BETWEEN';
CASE : 'CASE';
CAST : 'CAST';
DISTINCT : 'DISTINCT';
ELSE : 'ELSE';
END : 'END';
ESCAPE : 'ESCAPE';
EXCEPT : 'EXCEPT';
FALSE : 'FALSE';
FOR : 'FOR';
FROM : 'FROM';
IN : 'IN';
INTERVAL : 'INTERVAL';
IS : 'IS';
LIKE : 'LIKE';
MAP : 'MAP';
NOT : 'NOT';
NULL : 'NULL';
OR : 'OR';
PLACING : 'PLACING';
POSITION : 'POSITION';
ROW : 'ROW';
SIMILAR : 'SIMILAR';
THEN : 'THEN';
TO : 'TO';
TRUE : 'TRUE';
TRY_CAST : 'TRY_CAST';
UNKNOWN : 'UNKNOWN';
WHEN : 'WHEN';

NUMBER     : ([0-9]+ ('.' [0-9]*)? | '.' [0-9]+) ('E' [+-]? [0-9]+)?;
// Without this, 1O (a letter O) would be the number 1 with the alias O.
BAD_NUMBER : [0-9]+ ('.' [0-9]*)? LETTER (LETTER | [0-9])*;
TEXT       : '\'' (~'\'' | '\'\'')* '\'';
QUOTED     : '`' (~'`' | '``')+ '`';
IDENTIFIER : LETTER (LETTER | [\p{N}\p{M}$])*;

LINE_COMMENT  : '--' ~[\r\n]* -> channel(HIDDEN);
BLOCK_COMMENT : '/*' .*? '*/' -> skip;
// Without this, the lexer would search to the end again from each later /*.
OPEN_COMMENT  : '/*' (~'*' | '*'+ ~[*/])* '*'* EOF;
SPACE         : [\p{White_Space}\uFEFF]+ -> skip;
UNEXPECTED    : .;

fragment LETTER options { caseInsensitive = false; } : [\p{L}_];
