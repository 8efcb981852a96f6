// The subset of Esper's EPL that Weir runs.  Unsupported.java names the rest.
grammar Epl;

options { caseInsensitive = true; }

pipeline: SEMICOLON* (statement (SEMICOLON+ statement)* SEMICOLON*)? EOF;

statement: annotation* (schema | query);

annotation: '@' word ('(' (argument (',' argument)*)? ')')?;
argument: (word '=')? (literal | '{' (literal (',' literal)*)? '}');

schema: CREATE kind=WORD? SCHEMA name AS? '(' (field (',' field)*)? ')';
field: name type=WORD;

query:
    (INSERT INTO target=name ('(' targetColumns+=name (',' targetColumns+=name)* ')')?)?
    SELECT selection (',' selection)*
    FROM from
    (WHERE where=expression)?
    (GROUP BY groups+=expression (',' groups+=expression)*)?
    (HAVING having=expression)?
    output?;

from: PATTERN '[' pattern ']' window*
    | input ((',' input)* | (INNER? JOIN input (ON expression)?)+);
input: stream=name filter? window* (AS? alias=name)? UNIDIRECTIONAL?;
filter: '(' (expression (',' expression)*)? ')';
window: ('#' (space=WORD ':')? | '.' space=WORD ':') kind=WORD ('(' (parameter (',' parameter)*)? ')')?;
parameter: period | expression;
period: (NUMBER WORD)+;
output: OUTPUT kind=WORD? EVERY period;

pattern: either ('->' either)*;
either: both (OR both)*;
both: qualified (AND qualified)*;
qualified: qualifier=(EVERY | NOT)? guarded;
guarded: ('(' pattern ')' | observer=timer | (tag=name '=')? stream=name filter?) (WHERE guard=timer)?;
timer: space=WORD ':' kind=WORD '(' (parameter (',' parameter)*)? ')';

selection: STAR | owner=name '.' STAR | expression (AS? alias=name)?;

expression: conjunction (OR conjunction)*;
conjunction: negation (AND negation)*;
negation: NOT? equality;
equality: comparison (operator=(EQUAL | UNEQUAL | IS) NOT? comparison)?;
comparison:
    sum
    ( operator=('<' | '<=' | '>' | '>=') sum
    | NOT? operator=BETWEEN sum AND sum
    | NOT? operator=IN '(' expression (',' expression)* ')'
    | NOT? operator=LIKE sum (ESCAPE STRING)?
    )?;
sum: product (operators+=('+' | MINUS) product)*;
product: primary (operators+=(STAR | '/' | '%') primary)*;
primary:
    literal                                                              # constant
    | '(' expression ')'                                                 # parenthesized
    | CAST '(' expression (',' | AS) type=WORD ')'                       # cast
    | CASE subject=expression? (WHEN tests+=expression THEN results+=expression)+
      (ELSE otherwise=expression)? END                                   # choice
    | MINUS? name ('.' name)*
      (open='(' DISTINCT? ((STAR | expression) (',' expression)*)? ')')?             # reference
    ;

literal: sign=(MINUS | '+')? NUMBER | STRING | TRUE | FALSE | NULL;
name: WORD | QUOTED_NAME;
word: WORD | SCHEMA | ESCAPE;

AND: 'and';
AS: 'as';
BETWEEN: 'between';
BY: 'by';
CASE: 'case';
CAST: 'cast';
CREATE: 'create';
DISTINCT: 'distinct';
ELSE: 'else';
END: 'end';
ESCAPE: 'escape';
EVERY: 'every';
FALSE: 'false';
FROM: 'from';
GROUP: 'group';
HAVING: 'having';
IN: 'in';
INNER: 'inner';
INSERT: 'insert';
INTO: 'into';
IS: 'is';
JOIN: 'join';
LIKE: 'like';
NOT: 'not';
NULL: 'null';
ON: 'on';
OR: 'or';
OUTPUT: 'output';
PATTERN: 'pattern';
SCHEMA: 'schema';
SELECT: 'select';
THEN: 'then';
TRUE: 'true';
UNIDIRECTIONAL: 'unidirectional';
WHEN: 'when';
WHERE: 'where';

EQUAL: '=';
UNEQUAL: '!=' | '<>';
MINUS: '-';
STAR: '*';
SEMICOLON: ';';
OPEN: '(';
CLOSE: ')';

NUMBER: '0x' [0-9a-f]+ | ([0-9]+ ('.' [0-9]+)? | '.' [0-9]+) ('e' [+-]? [0-9]+)? [lfd]?;
WORD: [a-z_$] [a-z0-9_$]*;
QUOTED_NAME: '`' ~[`\r\n]+ '`';
STRING: '\'' ('\\' ~[\r\n] | ~['\\\r\n])* '\'' | '"' ('\\' ~[\r\n] | ~["\\\r\n])* '"';

COMMENT: ('//' ~[\r\n]* | '/*' .*? '*/') -> skip;
SPACE: [ \t\r\n\f\u00a0]+ -> skip;

// These are tokens only so that the parser reports them, with their context.
OPEN_COMMENT: '/*';
OTHER: '||' | '--' [ \t\r\n] | .;
