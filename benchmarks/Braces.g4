// A language with C's tokens, for the comparison with ANTLR.
lexer grammar Braces;

IF : 'if' ;
ELSE : 'else' ;
FOR : 'for' ;
WHILE : 'while' ;
RETURN : 'return' ;
STRUCT : 'struct' ;
TYPEDEF : 'typedef' ;
TYPE : 'void' | 'char' | 'int' | 'long' | 'double' ;
NAME : LETTER (LETTER | DIGIT)* ;
NUMBER : DIGIT+ ('.' DIGIT*)? ([eE] [+-]? DIGIT+)? | '0x' [0-9a-fA-F]+ ;
STRING : '"' ('\\' . | ~["\\\r\n])* '"' ;
OPERATOR : [-+*/%&|^<>=!] '='? | '&&' | '||' | '++' | '--' | '->' | '<<' | '>>' ;
COMMENT : ('/*' .*? '*/' | '//' ~[\r\n]*) -> channel(HIDDEN) ;
SPACE : [ \t\r\n]+ -> skip ;
OTHER : . ;

fragment LETTER : [a-zA-Z_] ;
fragment DIGIT : [0-9] ;
