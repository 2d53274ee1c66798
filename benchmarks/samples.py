"""Seeded source texts of about 60 kB, in the languages that the adapters are measured on."""

import random
from pathlib import Path

_WORDS = ["buffer", "count", "entry", "limit", "node", "x", "value"]
_TEMPLATES = {
    "c": """
static unsigned long @A_@B(const struct node *@B, int @C[], double scale)
{
    unsigned long total = @NUL;
    for (int index = 0; index < @N && @B->next != 0; index++) {
        if (@C[index] >= 0x@N || @B->name[0] == '\\n')
            total += report("@A is out of range: %d\\n", @C[index]) << 2;
        else
            scale = scale * @N.5e-3 + (@B->flags & ~MASK_@N);
    }
    return total ? total - 1 : sizeof(struct node);
}
""",
    "cpp": """
// Keeps the @A of each @B.
template <typename T> class Table@N : public Base<T> {
public:
    std::vector<T> @A(const std::map<std::string, T> &@B) const {
        std::vector<T> @C;
        for (const auto &[key, item] : @B) {
            if (key != "@A" && item.size() > @N) @C.push_back(item);
        }
        return @C;
    }
};
""",
    "java": """
/** Keeps the @A of each @B. */
public class Table@N<T> extends Base<T> {
    @Override
    public List<T> @A(Map<String, T> @B) throws IOException {
        List<T> @C = new ArrayList<>();
        for (String key : @B.keySet()) {
            if (!key.equals("@A") && key.length() > @N) @C.add(@B.get(key));
        }
        return @C;
    }
}
""",
    "ruby": """
# Keeps the @A of each @B.
class Table@N < Base
  def @A(@B, limit: @N)
    @C = @B.select { |key, item| key != :@A && item.size > limit }
    raise ArgumentError, "no #{@B} in #{@C.inspect}" if @C.empty?
    @C.map { |key, _| key.to_s.sub(/^[a-z]+/, '@A') }
  end
end
""",
    "bash": """
# Keeps the @A of each @B.
@A_@N() {
    local @B="${1:-default}" @C=0
    for file in "$@B"/*.txt; do
        if [ -f "$file" ] && grep -q '@A' "$file"; then
            @C=$((@C + @N))
            echo "found $(basename "$file")" >&2
        fi
    done
}
""",
    "sql": "select @A, sum(@B * @N) as @C from table_@N where @A = 'some @B' and @C < @N.5;\n",
}
_SIZE = 60_000


def sample(language: str) -> str:
    if language == "python":
        return Path(random.__file__).read_text(encoding="utf-8") * 2
    chance, template, pieces = random.Random(1), _TEMPLATES[language], []
    for number in range(1, _SIZE // len(template)):
        piece = template.replace("@N", str(number))
        for mark, word in zip("ABC", chance.sample(_WORDS, 3), strict=True):
            piece = piece.replace(f"@{mark}", word)
        pieces.append(piece)
    return "".join(pieces)
