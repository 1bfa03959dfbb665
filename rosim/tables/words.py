"""The words that name a summary row, and the statistics that each may stand for."""

import re

from pandas import Series

from rosim.tables.header import folded

TOTAL = "sum mean"  # A row of totals holds means in the columns that cannot be added up.
_NAMES = {
    TOTAL: """total totals subtotal subtotals sum overall all summe zwischensumme gesamtsumme gesamt
        insgesamt ergebnis gesamtergebnis teilergebnis totaux somme ensemble totale totali subtotale
        somma totales totais totaal subtotaal eindtotaal summa totalt ialt yhteensä
        razem ogółem celkem součet spolu összesen ukupno toplam jumlah tổng σύνολο итого итог всего
        сумма разом всього المجموع مجموع الإجمالي סהכ कुल รวม 合計 総計 小計 計 總計 合计 总计 小计
        总和 합계 총계 소계""",
    "sum": "som soma suma",
    "mean": """mean means average averages avg mittelwert mittel durchschnitt schnitt
        klassendurchschnitt notendurchschnitt klassenschnitt ø moyenne moy media média promedio
        medie gemiddelde gemiddeld medel medelvärde genomsnitt gennemsnit gjennomsnitt keskiarvo
        średnia průměr priemer átlag prosjek ortalama rerata μέσος среднее средний средняя середнє
        المتوسط متوسط میانگین ממוצע औसत ค่าเฉลี่ย 平均 平均値 平均点 平均值 平均分 평균""",
    "median": "median médiane mediana mediaan mediaani medián medyan медиана 中央値 中位数 중앙값",
    "min": """min minimum minimo mínimo mínima lowest минимум мин 最小 最小値 最小值 最低点 最低分
        최소 최솟값""",
    "max": """max maximum massimo máximo máxima maksimum highest possible максимум макс 最大 最大値
        最大值 最高点 最高分 최대 최댓값""",
    "std": """sd std stdev stddev deviation standardabweichung stabw écart desviación desvio
        deviazione standaarddeviatie odchylenie отклонение 標準偏差 标准差 표준편차""",
    "sem": "se sem stderr error standardfehler",
    "var": "variance varianz varianza",
    "count": "n count anzahl effectif recuento aantal",
}
STATISTICS = {word: named for named, words in _NAMES.items() for word in words.split()}

ALSO_ORDINARY = set(
    """min max мин макс n sd se sem std all possible som soma suma media medel mittel moy ø error
    ensemble count""".split()  # noqa: SIM905
)
"""These are people, places and answers too."""

FILLERS = """grand sub class group standard dev points score mark value général générale
    classe type general geral estándar padrão"""
KNOWN = {*STATISTICS, *FILLERS.split()}
"""The words of a plain name. Fillers say nothing alone, but "Max points" is nobody's name."""


def words_in(text: object) -> set:
    """The words between spaces and punctuation, without numbers. S.D. is one word."""
    joined = re.sub('[."״]', "", folded(text))
    return set(re.findall(r"[^ -@\[-`][^ -/:-@\[-`]*", joined))


def summary_names(column: Series) -> list:
    """The column's cells that hold a summary's word."""
    cells = column.unique().tolist()
    if not statistics_of(" ".join(map(str, cells))):  # One search is quicker than a million.
        return []
    return list(filter(statistics_of, cells))


def statistics_of(name: object) -> str:
    """What the name may stand for, as the names of pandas' methods with spaces between."""
    return " ".join(STATISTICS[word] for word in STATISTICS.keys() & words_in(name))


def is_ordinary(name: object) -> bool:
    """Whether it could be any row's name, as Ann and Max could."""
    return ALSO_ORDINARY.issuperset(words_in(name) & KNOWN)


def is_plain(name: object) -> bool:
    """Whether it says nothing but what kind of summary it is, as "Class average:" does."""
    return words_in(name) <= KNOWN
